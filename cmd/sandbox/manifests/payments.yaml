apiVersion: ecrmux.dev/v1alpha1
kind: ReplicationRule
metadata: {name: dr, namespace: payments}
spec:
  repositoryFilters: [{filter: payments/}]
  destinations: [{region: us-west-2}]
