#!/usr/bin/env bash
set -euo pipefail
dir=$PWD/.counterparts/rust
[ -x "$dir/bin/cargo" ] && exit
command -v cc >/dev/null || { apt-get update -qq && apt-get install -y -qq gcc libc6-dev; }
if sysroot=$(rustc --print sysroot 2>/dev/null) && [ -x "$sysroot/bin/cargo" ]; then
  mkdir -p "$dir"
  ln -sf "$sysroot/bin" "$sysroot/lib" "$dir"
else
  micromamba create -q -y -p "$dir" -c conda-forge 'rust=1.95'
fi
