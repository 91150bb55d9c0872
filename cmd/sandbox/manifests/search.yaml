apiVersion: v1
kind: Namespace
metadata:
  name: search
  labels: {ecrmux.dev/template: platform}
