# Whoever has admin or edit in a namespace manages its rules.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: ecrmux-edit
  labels:
    rbac.authorization.k8s.io/aggregate-to-admin: "true"
    rbac.authorization.k8s.io/aggregate-to-edit: "true"
rules:
  - apiGroups: [ecrmux.dev]
    resources: [replicationrules]
    verbs: [get, list, watch, create, update, patch, delete, deletecollection]
---
# Whoever has view in a namespace reads its rules.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: ecrmux-view
  labels:
    rbac.authorization.k8s.io/aggregate-to-view: "true"
rules:
  - apiGroups: [ecrmux.dev]
    resources: [replicationrules]
    verbs: [get, list, watch]
---
# Bind this cluster-wide to those who may see every team's rules, as the plugin's status, explain and plan do.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: ecrmux-cluster-viewer
rules:
  - apiGroups: [ecrmux.dev]
    resources: [replicationrules, replicationconfigurations, replicationconfigurationrevisions, replicationbackfills]
    verbs: [get, list, watch]
  - apiGroups: [""]
    resources: [namespaces]
    verbs: [get, list, watch]
  - apiGroups: [apiextensions.k8s.io]
    resources: [customresourcedefinitions]
    resourceNames: [replicationrules.ecrmux.dev]
    verbs: [get]
---
# Bind this cluster-wide to the ServiceAccount that scrapes metrics.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: ecrmux-metrics-reader
rules:
  - nonResourceURLs: [/metrics]
    verbs: [get]
