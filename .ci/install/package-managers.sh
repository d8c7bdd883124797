#!/usr/bin/env bash
# pnpm and both Yarns as tarballs, which the tests serve from a registry of their own.
set -euo pipefail
packages=(pnpm@10.28.0 yarn@1.22.22 @yarnpkg/cli-dist@4.9.1)
dir=.counterparts/package-managers

[ "$(cat "$dir/installed" 2>/dev/null)" = "${packages[*]}" ] && exit
mkdir -p "$dir"
npm pack --pack-destination "$dir" --loglevel error "${packages[@]}"
echo "${packages[*]}" >"$dir/installed"
