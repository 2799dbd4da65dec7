# The ConfigMap's name ends in a hash of its content, so a change here restarts the agents.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
configMapGenerator:
  - name: namesakes
    literals:
      - NAMESAKES_KAFKA=kafka.example.org:9093
      - NAMESAKES_KAFKA_MECHANISM=SCRAM-SHA-512
      - NAMESAKES_INPUT_TOPIC=crawl.pages
      - NAMESAKES_KAFKA_PREFIX=namesakes
