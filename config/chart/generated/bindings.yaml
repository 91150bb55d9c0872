apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: ecrmux
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: ecrmux}
subjects:
  - {kind: ServiceAccount, name: ecrmux, namespace: ecrmux-system}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: ecrmux
  namespace: ecrmux-system
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: ecrmux}
subjects:
  - {kind: ServiceAccount, name: ecrmux, namespace: ecrmux-system}
