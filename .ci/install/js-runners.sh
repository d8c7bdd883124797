#!/usr/bin/env bash
# Vitest, Jest and Mocha, with what they need for TypeScript and for assertions.
set -euo pipefail
packages=(vitest@4.1.12 jest@30.5.2 mocha@12.0.3 chai@4.5.0 happy-dom@20.0.10 tsx@4.20.6 @babel/preset-typescript@7.27.1)
dir=.counterparts/js-runners

[ "$(cat "$dir/installed" 2>/dev/null)" = "${packages[*]}" ] && exit
mkdir -p "$dir"
echo '{ "private": true }' >"$dir/package.json"
npm install --prefix "$dir" --save-exact --ignore-scripts --no-audit --no-fund --loglevel error "${packages[@]}"
echo "${packages[*]}" >"$dir/installed"
