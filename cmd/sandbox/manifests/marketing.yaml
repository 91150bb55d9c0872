apiVersion: ecrmux.dev/v1alpha1
kind: ReplicationRule
metadata: {name: assets, namespace: marketing}
spec:
  repositoryFilters: [{filter: shop}]
  destinations: [{region: ap-southeast-2}]
