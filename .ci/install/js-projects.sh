#!/usr/bin/env bash
# What real JavaScript projects put in their test scripts: old test tools, a wrapper, a linter and tests of types.
set -euo pipefail
packages=(jest@22.4.4 vitest@0.33.0 mocha@6.2.3 borp@0.20.2 jshint@2.13.6 tsd@0.31.2)
dir=.counterparts/js-projects

[ "$(cat "$dir/installed" 2>/dev/null)" = "${packages[*]}" ] && exit
mkdir -p "$dir"
echo '{ "private": true }' >"$dir/package.json"
npm install --prefix "$dir" --save-exact --ignore-scripts --no-audit --no-fund --loglevel error "${packages[@]}"
echo "${packages[*]}" >"$dir/installed"
