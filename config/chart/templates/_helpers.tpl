{{- define "ecrmux.selector" -}}
app.kubernetes.io/name: ecrmux
{{- end }}

{{- define "ecrmux.labels" -}}
{{ include "ecrmux.selector" . }}
app.kubernetes.io/instance: {{ .Release.Name | quote }}
app.kubernetes.io/version: {{ .Chart.AppVersion | replace "+" "_" | quote }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
{{- end }}

{{/* The name, namespace and labels of a namespaced object. Takes (list $ NAME). */}}
{{- define "ecrmux.metadata" -}}
{{- $root := first . -}}
name: {{ last . }}
namespace: {{ $root.Release.Namespace | quote }}
labels:
  {{- include "ecrmux.labels" $root | nindent 2 }}
{{- end }}

{{/*
The manifests of a file that is shared with Kustomize, moved to the release's namespace.
Takes (list $ PATH METADATA), where METADATA is merged into each object's.
*/}}
{{- define "ecrmux.shared" -}}
{{- $root := index . 0 }}
{{- $extra := index . 2 }}
{{- range regexSplit "(?m)^---$" ($root.Files.Get (index . 1)) -1 }}
{{- with fromYaml . | toJson | replace "ecrmux-system" $root.Release.Namespace | fromJson }}
{{- $_ := mergeOverwrite .metadata (dict "labels" (include "ecrmux.labels" $root | fromYaml)) (deepCopy $extra) }}
---
{{ toYaml . }}
{{- end }}
{{- end }}
{{- end }}
