apiVersion: apps/v1
kind: Deployment
metadata:
  name: ddg-worker
  labels:
    app.kubernetes.io/name: ddg-worker
spec:
  # Rate limits are for each pod: divide them before raising this. See docs/deploy.md.
  replicas: 1
  selector:
    matchLabels:
      app.kubernetes.io/name: ddg-worker
  template:
    metadata:
      labels:
        app.kubernetes.io/name: ddg-worker
    spec:
      automountServiceAccountToken: false
      # Other services' names would otherwise become variables, which could collide with settings.
      enableServiceLinks: false
      # Above the preStop pause plus DDG_TIMEOUT, so that calls in flight can finish.
      terminationGracePeriodSeconds: 40
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        seccompProfile:
          type: RuntimeDefault
      containers:
        - name: ddg-worker
          # Replace with the name under which you pushed the image.
          image: registry.example/ddg-worker:0.2.0
          ports:
            - name: http
              containerPort: 8000
          env:
            - name: TRANSPORT
              value: streamable-http
            - name: NAMESPACE
              valueFrom:
                fieldRef:
                  fieldPath: metadata.namespace
            - name: DDG_ALLOWED_HOSTS
              value: >-
                ddg-worker:*,
                ddg-worker.$(NAMESPACE):*,
                ddg-worker.$(NAMESPACE).svc:*,
                ddg-worker.$(NAMESPACE).svc.cluster.local:*
            - name: DDG_AUTH_TOKEN
              valueFrom:
                secretKeyRef:
                  name: ddg-worker
                  key: token
          startupProbe:
            httpGet: { path: /healthz, port: http }
            periodSeconds: 2
            timeoutSeconds: 2
            failureThreshold: 30
          readinessProbe:
            httpGet: { path: /healthz, port: http }
            periodSeconds: 5
            timeoutSeconds: 3
          livenessProbe:
            httpGet: { path: /healthz, port: http }
            periodSeconds: 20
            timeoutSeconds: 5
          lifecycle:
            preStop:
              # SIGTERM closes the port, and the Service takes a moment to stop sending calls to it.
              exec:
                command: [sleep, "5"]
          resources:
            requests: { cpu: 100m, memory: 256Mi }
            limits: { memory: 1Gi }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
