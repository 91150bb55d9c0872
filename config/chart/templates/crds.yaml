{{- /*
Helm can install a ReplicationConfiguration only if its CRD comes from crds/, and upgrades only what is in templates/.
So the CRDs are in both: crds/ creates them, already marked as owned by release ecrmux in ecrmux-system, and the
release adopts them here. A release with another name or namespace adopts them at its first upgrade, with
--take-ownership. `helm template`, and so Argo CD, gets them once, from crds/.
*/}}
{{- $owner := dict "meta.helm.sh/release-name" .Release.Name "meta.helm.sh/release-namespace" .Release.Namespace }}
{{- range $path, $_ := .Files.Glob "crds/*.yaml" }}
{{- $crd := $.Files.Get $path | fromYaml }}
{{- $live := lookup $crd.apiVersion $crd.kind "" $crd.metadata.name | dig "metadata" "annotations" dict }}
{{- if or $.Release.IsUpgrade (deepEqual $owner (pick $live "meta.helm.sh/release-name" "meta.helm.sh/release-namespace")) }}
{{- $_ := mergeOverwrite $crd.metadata.annotations $owner }}
---
{{ toYaml $crd }}
{{- end }}
{{- end }}
