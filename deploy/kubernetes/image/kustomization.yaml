# Where you pushed the image that deploy/Dockerfile builds.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
images:
  - name: namesakes
    newName: registry.example.org/namesakes
    newTag: 0.1.0
