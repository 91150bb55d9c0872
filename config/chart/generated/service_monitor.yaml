apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: ecrmux
  namespace: ecrmux-system
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: ecrmux
  endpoints:
    - port: metrics
      scheme: https
      bearerTokenFile: /var/run/secrets/kubernetes.io/serviceaccount/token
      # Each replica signs its own certificate for this port.
      tlsConfig: {insecureSkipVerify: true}
