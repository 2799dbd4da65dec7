# KEDA reads the lag with the agents' own login.
apiVersion: keda.sh/v1alpha1
kind: TriggerAuthentication
metadata:
  name: namesakes
spec:
  secretTargetRef:
    - parameter: username
      name: namesakes
      key: NAMESAKES_KAFKA_USERNAME
    - parameter: password
      name: namesakes
      key: NAMESAKES_KAFKA_PASSWORD
