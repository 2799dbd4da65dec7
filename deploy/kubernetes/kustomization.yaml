# The three agents. Run migration/ first. See docs/deployment.md.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - settings
  - extractor
  - weighter
  - clusterer
  - kafka-login.yaml
components:
  - image
