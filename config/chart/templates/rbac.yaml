apiVersion: v1
kind: ServiceAccount
metadata:
  {{- include "ecrmux.metadata" (list . "ecrmux") | nindent 2 }}
  {{- if or .Values.aws.roleARN .Values.serviceAccountAnnotations }}
  annotations:
    {{- with .Values.aws.roleARN }}
    eks.amazonaws.com/role-arn: {{ quote . }}
    {{- end }}
    {{- with .Values.serviceAccountAnnotations }}
    {{- toYaml . | nindent 4 }}
    {{- end }}
  {{- end }}
{{- include "ecrmux.shared" (list . "generated/role.yaml" dict) }}
{{- include "ecrmux.shared" (list . "generated/bindings.yaml" dict) }}
{{- include "ecrmux.shared" (list . "generated/user_roles.yaml" dict) }}
