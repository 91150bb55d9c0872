# Two namespaces that a shared grant makes one team. The grant also allows another account.
apiVersion: v1
kind: Namespace
metadata:
  name: payments
---
apiVersion: v1
kind: Namespace
metadata:
  name: payments-ci
---
apiVersion: ecrmux.dev/v1alpha1
kind: ReplicationRule
metadata: {name: dr, namespace: payments}
spec:
  repositoryFilters: [{filter: payments/}]
  destinations:
  - {region: us-west-2}
  - {region: us-west-2, registryID: "444455556666"}
---
apiVersion: ecrmux.dev/v1alpha1
kind: ReplicationRule
metadata: {name: runners, namespace: payments-ci}
spec:
  repositoryFilters: [{filter: payments/ci/}]
  destinations: [{region: eu-west-1}]
