# A second registry, reached through a role and run strictly: every prefix needs a
# grant, and every change waits for `kubectl ecrmux approve`.
apiVersion: ecrmux.dev/v1alpha1
kind: ReplicationConfiguration
metadata:
  name: europe
  labels: {ecrmux.dev/watch-filter: europe}   # matters only to controllers with --watch-filter
spec:
  region: eu-west-1
  registryID: "777788889999"
  roleARN: arn:aws:iam::777788889999:role/ecrmux
  externalID: cluster-a
  unreservedPrefixes: Deny
  overlapPolicy: Strict
  foreignRules: Adopt
  deletionPolicy: Delete
  rollout: {mode: Manual}
  revisionHistoryLimit: 50
  grants:
  - name: analytics
    namespaces: [analytics]
    prefixes: [analytics/]
---
apiVersion: v1
kind: Namespace
metadata:
  name: analytics
---
apiVersion: ecrmux.dev/v1alpha1
kind: ReplicationRule
metadata: {name: dr, namespace: analytics}
spec:
  configurationRef: europe
  repositoryFilters: [{filter: analytics/}]
  destinations: [{region: eu-central-1}]
