apiVersion: v1
kind: Service
metadata:
  name: ecrmux-webhook
  namespace: ecrmux-system
  labels:
    app.kubernetes.io/name: ecrmux
spec:
  selector:
    app.kubernetes.io/name: ecrmux
  ports:
    - {name: webhook, port: 443, targetPort: webhook}
---
apiVersion: v1
kind: Service
metadata:
  name: ecrmux-metrics
  namespace: ecrmux-system
  labels:
    app.kubernetes.io/name: ecrmux
spec:
  selector:
    app.kubernetes.io/name: ecrmux
  ports:
    - {name: metrics, port: 8443, targetPort: metrics}
