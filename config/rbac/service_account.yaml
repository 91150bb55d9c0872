apiVersion: v1
kind: ServiceAccount
metadata:
  name: ecrmux
  namespace: ecrmux-system
