apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: namesakes
spec:
  scaleTargetRef:
    name: namesakes
  minReplicaCount: 1
  maxReplicaCount: 12 # KEDA also stops at the number of partitions
  triggers:
    - type: kafka
      authenticationRef:
        name: namesakes
      metadata:
        bootstrapServersFromEnv: NAMESAKES_KAFKA
        consumerGroup: set-by-each-stage
        topic: set-by-each-stage
        lagThreshold: "5000"
        offsetResetPolicy: earliest
        sasl: scram_sha512
        tls: enable
