apiVersion: batch/v1
kind: Job
metadata:
  name: namesakes-init
spec:
  backoffLimit: 3
  ttlSecondsAfterFinished: 3600
  template:
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      restartPolicy: Never
      containers:
        - name: init
          image: namesakes
          args: [init]
          envFrom:
            - configMapRef:
                name: namesakes
            - secretRef:
                name: namesakes
            - secretRef: # the schema's owner, if that is not the agents' role
                name: namesakes-owner
                optional: true
          resources:
            requests: {cpu: 100m, memory: 256Mi}
            limits: {cpu: "1", memory: 512Mi}
          securityContext:
            runAsNonRoot: true
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
            seccompProfile: {type: RuntimeDefault}
