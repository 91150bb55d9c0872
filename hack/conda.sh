#!/usr/bin/env bash
# Usage: hack/conda.sh PACKAGE...
# Installs conda-forge packages under .cache/, once, and prints the directory of their programs.
set -euo pipefail

cache=$(cd "$(dirname "$0")/.." && pwd)/.cache/conda
link=$cache/$(IFS=+ && echo "${*//=/-}")

if [[ ! -e $link ]]; then
  # Test packages call this at the same time. Each installs on its own and the first link wins.
  mkdir -p "$cache"
  scratch=$(mktemp -d "$cache/env.XXXXXX")
  micromamba create --quiet --yes --override-channels --channel conda-forge --prefix "$scratch/env" "$@" >&2
  ln -sn "$(basename "$scratch")/env" "$link" 2>/dev/null || rm -rf "$scratch"
fi
echo "$link/bin"
