apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - ../agent
nameSuffix: -clusterer
labels:
  - pairs:
      app.kubernetes.io/component: clusterer
    includeSelectors: true
patches:
  - target:
      kind: ScaledObject
    patch: |-
      - {op: replace, path: /spec/scaleTargetRef/name, value: namesakes-clusterer}
      - {op: replace, path: /spec/triggers/0/metadata/consumerGroup, value: namesakes.clusterer}
      - {op: replace, path: /spec/triggers/0/metadata/topic, value: namesakes.weighted}
