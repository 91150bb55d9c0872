apiVersion: ecrmux.dev/v1alpha1
kind: ReplicationRule
metadata: {name: recovery, namespace: platform}
spec:
  repositoryFilters: [{filter: $(NAMESPACE)/}]
  destinations: [{region: us-west-2}]
  propagate: Update
