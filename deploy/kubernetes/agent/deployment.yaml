apiVersion: apps/v1
kind: Deployment
metadata:
  name: namesakes
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: namesakes
  template:
    metadata:
      labels:
        app.kubernetes.io/name: namesakes
      annotations:
        prometheus.io/scrape: "true"
        prometheus.io/port: "9464"
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false # a Service named namesakes-metrics would set NAMESAKES_METRICS_PORT
      terminationGracePeriodSeconds: 30
      containers:
        - name: agent
          image: namesakes
          args: [worker, $(STAGE)]
          envFrom:
            - configMapRef:
                name: namesakes
            - secretRef:
                name: namesakes
          env:
            - name: STAGE
              valueFrom:
                fieldRef:
                  fieldPath: metadata.labels['app.kubernetes.io/component']
            - name: NAMESAKES_METRICS_HOST
              valueFrom:
                fieldRef:
                  fieldPath: status.podIP
            - name: NAMESAKES_METRICS_PORT
              value: "9464"
          ports:
            - name: metrics
              containerPort: 9464
          startupProbe:
            httpGet: {path: /live, port: metrics}
            periodSeconds: 5
            failureThreshold: 60
          livenessProbe:
            httpGet: {path: /live, port: metrics}
            periodSeconds: 20
            timeoutSeconds: 10
          readinessProbe:
            httpGet: {path: /ready, port: metrics}
            timeoutSeconds: 10
          resources:
            requests: {cpu: 500m, memory: 512Mi}
            limits: {cpu: "1", memory: 2Gi}
          securityContext:
            runAsNonRoot: true
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
            seccompProfile: {type: RuntimeDefault}
