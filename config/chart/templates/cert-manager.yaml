{{- if .Values.certManager.enabled }}
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  {{- include "ecrmux.metadata" (list . "ecrmux-webhook") | nindent 2 }}
spec:
  secretName: ecrmux-webhook-cert-manager
  dnsNames:
    - ecrmux-webhook.{{ .Release.Namespace }}.svc
  issuerRef:
    {{- .Values.certManager.issuerRef | default (dict "name" "ecrmux-ca") | toYaml | nindent 4 }}
{{- if not .Values.certManager.issuerRef }}
---
# A long-lived CA, so that the old certificate is still trusted while the kubelet mounts a renewed one.
apiVersion: cert-manager.io/v1
kind: Issuer
metadata:
  {{- include "ecrmux.metadata" (list . "ecrmux-ca") | nindent 2 }}
spec:
  ca: {secretName: ecrmux-ca}
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  {{- include "ecrmux.metadata" (list . "ecrmux-ca") | nindent 2 }}
spec:
  isCA: true
  commonName: ecrmux-ca
  secretName: ecrmux-ca
  duration: 87600h
  issuerRef: {name: ecrmux-self-signed}
---
apiVersion: cert-manager.io/v1
kind: Issuer
metadata:
  {{- include "ecrmux.metadata" (list . "ecrmux-self-signed") | nindent 2 }}
spec:
  selfSigned: {}
{{- end }}
{{- end }}
