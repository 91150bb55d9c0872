{{- include "ecrmux.shared" (list . "generated/services.yaml" dict) }}
