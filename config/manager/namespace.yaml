apiVersion: v1
kind: Namespace
metadata:
  name: ecrmux-system
  labels:
    pod-security.kubernetes.io/enforce: restricted
