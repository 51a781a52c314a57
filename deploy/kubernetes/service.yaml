apiVersion: v1
kind: Service
metadata:
  name: ddg-worker
  labels:
    app.kubernetes.io/name: ddg-worker
spec:
  selector:
    app.kubernetes.io/name: ddg-worker
  ports:
    - name: http
      port: 8000
      targetPort: http
