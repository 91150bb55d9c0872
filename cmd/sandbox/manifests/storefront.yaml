apiVersion: ecrmux.dev/v1alpha1
kind: ReplicationRule
metadata: {name: dr, namespace: storefront}
spec:
  repositoryFilters: [{filter: shopfront/}]
  destinations: [{region: us-west-2}, {region: eu-west-1}]
