#!/usr/bin/env bash
set -euo pipefail
dir=$PWD/.counterparts/go
mkdir -p "$dir/bin"
if command -v go >/dev/null; then
  ln -sf "$(command -v go)" "$dir/bin/go"
elif [ ! -x "$dir/bin/go" ]; then
  micromamba create -q -y -p "$dir/toolchain" -c conda-forge 'go-nocgo=1.26'
  ln -sf "$dir/toolchain/bin/go" "$dir/bin/go"
fi
# The tests share this cache, so that the standard library is compiled once.
GOCACHE=$dir/cache "$dir/bin/go" build testing testing/internal/testdeps
