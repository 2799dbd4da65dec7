apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - ../agent
nameSuffix: -extractor
labels:
  - pairs:
      app.kubernetes.io/component: extractor
    includeSelectors: true
patches:
  - target:
      kind: ScaledObject
    patch: |-
      - {op: replace, path: /spec/scaleTargetRef/name, value: namesakes-extractor}
      - {op: replace, path: /spec/triggers/0/metadata/consumerGroup, value: namesakes.extractor}
      - {op: replace, path: /spec/triggers/0/metadata/topic, value: crawl.pages}
