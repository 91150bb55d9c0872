apiVersion: ecrmux.dev/v1alpha1
kind: ReplicationConfiguration
metadata: {name: default}
spec: {}
