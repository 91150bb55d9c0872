{{- $metadata := dict }}
{{- if .Values.certManager.enabled }}
{{- $metadata = dict "annotations" (dict "cert-manager.io/inject-ca-from" (printf "%s/ecrmux-webhook" .Release.Namespace)) }}
{{- end }}
{{- include "ecrmux.shared" (list . "generated/webhooks.yaml" $metadata) }}
