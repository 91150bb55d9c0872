#!/usr/bin/env bash
# Prints a directory that holds etcd, kube-apiserver, kubectl and, on Linux, kube-controller-manager.
set -euo pipefail

version=1.34.3
root=$(cd "$(dirname "$0")/.." && pwd)

if [[ -n ${KUBEBUILDER_ASSETS:-} ]]; then
  echo "$KUBEBUILDER_ASSETS"
  exit
fi
if command -v micromamba >/dev/null; then
  exec "$root/hack/conda.sh" "kubernetes-server=$version" "kubernetes-client=$version" etcd
fi

dir=$root/.cache/control-plane-$version
if [[ ! -e $dir ]]; then
  mkdir -p "$root/.cache"
  scratch=$(mktemp -d "$dir.XXXXXX")
  cp "$("$("$root/hack/tool.sh" setup-envtest)" use "${version%.*}.x" --print path)"/* "$scratch"
  if [[ $(go env GOHOSTOS) == linux ]]; then
    url=https://dl.k8s.io/release/v$version/bin/linux/$(go env GOHOSTARCH)/kube-controller-manager
    curl --fail --silent --show-error --location --output "$scratch/kube-controller-manager" "$url"
    echo "$(curl --fail --silent --show-error --location "$url.sha256")  $scratch/kube-controller-manager" | sha256sum --check >&2
    chmod +x "$scratch/kube-controller-manager"
  fi
  ln -sn "$(basename "$scratch")" "$dir" 2>/dev/null || rm -rf "$scratch"
fi
echo "$dir"
