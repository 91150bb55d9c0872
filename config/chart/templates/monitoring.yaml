{{- with .Values.metrics.readers }}
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: ecrmux-metrics-reader
  labels:
    {{- include "ecrmux.labels" $ | nindent 4 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: ecrmux-metrics-reader}
subjects:
  {{- range . }}
  - {kind: ServiceAccount, name: {{ quote .name }}, namespace: {{ quote .namespace }}}
  {{- end }}
{{- end }}
{{- if .Values.metrics.serviceMonitor.enabled }}
{{- include "ecrmux.shared" (list . "generated/service_monitor.yaml" (pick .Values.metrics.serviceMonitor "labels")) }}
{{- end }}
{{- if .Values.metrics.alerts.enabled }}
{{- include "ecrmux.shared" (list . "generated/alerts.yaml" (pick .Values.metrics.alerts "labels")) }}
{{- end }}
{{- if .Values.metrics.dashboard.enabled }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "ecrmux.metadata" (list . "ecrmux-dashboard") | nindent 2 }}
    {{- with .Values.metrics.dashboard.labels }}
    {{- toYaml . | nindent 4 }}
    {{- end }}
data:
  ecrmux.json: |
    {{- .Files.Get "generated/dashboard.json" | nindent 4 }}
{{- end }}
