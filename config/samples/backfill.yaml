# Copies the images that were pushed before their routes existed, once, for every team that
# replicates to this destination. Only an admin may create one.
#   kubectl wait --for=condition=Ready --timeout=1h replicationbackfill/us-west-2
apiVersion: ecrmux.dev/v1alpha1
kind: ReplicationBackfill
metadata:
  name: us-west-2
spec:
  configurationRef: default
  destination:
    region: us-west-2
    # registryID: "444455556666"   # the default is the source account
