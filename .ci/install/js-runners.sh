#!/usr/bin/env bash
# The JavaScript test tools, with what they need for TypeScript and for assertions.
set -euo pipefail

install() {
  local dir=.counterparts/$1
  shift
  [ "$(cat "$dir/installed" 2>/dev/null)" = "$*" ] && return
  mkdir -p "$dir"
  echo '{ "private": true }' >"$dir/package.json"
  npm install --prefix "$dir" --save-exact --ignore-scripts --no-audit --no-fund --loglevel error "$@"
  echo "$*" >"$dir/installed"
}

install js-runners vitest@4.1.12 jest@30.5.2 mocha@12.0.3 chai@4.5.0 happy-dom@20.0.10 tsx@4.20.6 @babel/preset-typescript@7.27.1
install js-tools ava@6.4.1 tape@5.12.0 tap-spec@5.0.0 uvu@0.5.6 tap@21.8.0 @oven/bun-linux-x64-baseline@1.4.5
install js-tools-old ava@3.15.0 tape@4.17.0 uvu@0.5.1 esm@3.2.25 tap@16.3.10
