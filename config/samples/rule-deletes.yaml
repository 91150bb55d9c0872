# Delete replication, which needs a grant with allowDeleteReplication.
apiVersion: v1
kind: Namespace
metadata:
  name: mirror
---
apiVersion: ecrmux.dev/v1alpha1
kind: ReplicationRule
metadata: {name: exact-copy, namespace: mirror}
spec:
  repositoryFilters: [{filter: mirror/}]
  destinations: [{region: us-west-2}]
  deleteReplication: {enabled: true}
