#!/usr/bin/env bash
# Usage: hack/generate.sh [--verify]
# Writes every generated file. With --verify, changes nothing and fails if one is out of date.
set -euo pipefail

cd "$(dirname "$0")/.."
controller_gen=$(hack/tool.sh controller-gen)
crd_ref_docs=$(hack/tool.sh crd-ref-docs)

out=$(mktemp -d)
trap 'rm -rf "$out"' EXIT
mkdir -p "$out/docs" "$out/config/chart/generated"

"$controller_gen" object crd rbac:roleName=ecrmux webhook \
  paths='{./api/...,./controllers/...,./webhooks/...,./cmd/...,./internal/certs/...}' \
  output:object:dir="$out/api/v1alpha1" \
  output:crd:dir="$out/config/crd/bases" \
  output:rbac:dir="$out/config/rbac" \
  output:webhook:dir="$out/config/webhook"

"$crd_ref_docs" --log-level=ERROR --config=hack/crd-ref-docs.yaml --renderer=markdown \
  --source-path=api --output-path="$out/docs/api.md"

# A chart can read only its own files, so it gets copies of what Kustomize installs.
cp -R "$out/config/crd/bases" "$out/config/chart/generated/crds"
cp "$out/config/rbac/role.yaml" config/rbac/user_roles.yaml config/monitoring/alerts.yaml config/monitoring/dashboard.json \
  "$out/config/chart/generated"
cp "$out/config/webhook/manifests.yaml" "$out/config/chart/generated/webhooks.yaml"

# These directories hold nothing but generated files.
whole=(config/crd/bases config/chart/generated)

if [[ ${1:-} != --verify ]]; then
  rm -rf "${whole[@]}"
  cp -R "$out/." .
  exit
fi

stale=0
for path in "${whole[@]}" api/v1alpha1/zz_generated.deepcopy.go config/rbac/role.yaml config/webhook/manifests.yaml docs/api.md; do
  diff -ru "$path" "$out/$path" || stale=1
done
if ((stale)); then
  echo "Generated files are out of date: run 'make generate'." >&2
  exit 1
fi
