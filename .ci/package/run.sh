#!/usr/bin/env bash
# Installs the package outside the checkout, and uses it: from `npm pack` on this Node, and from a git URL on Node 24.
# It needs the registry, a built checkout and .ci/install/{node,embeddings}.sh. Give `pack` or `git` to run only one.
set -euo pipefail
cd "$(dirname "$0")/../.."
checkout=$PWD
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

install_and_use() {
  mkdir "$scratch/$1"
  cd "$scratch/$1"
  echo '{ "private": true, "type": "module" }' >package.json
  npm install --prefer-offline --no-audit --no-fund --loglevel error "$2"
  echo "$1, Node $(node --version): $(du -sm node_modules | cut -f1) MB installed"
  cp "$checkout"/.ci/package/{installed.test.mjs,typed.ts} .
  CHECKOUT=$checkout TMPDIR=$scratch XDG_CACHE_HOME=$PWD/cache XDG_STATE_HOME=$PWD/state node --test installed.test.mjs
}

from_pack() {
  install_and_use pack "$scratch/$(npm pack --ignore-scripts --silent --pack-destination "$scratch" | tail -1)"
}

from_git() {
  # A repository of its own, so that what is tested is the files as they are now.
  local repository=$scratch/hearsay.git
  git init --quiet --bare "$repository"
  git --git-dir "$repository" --work-tree . add --all
  git --git-dir "$repository" --work-tree . -c user.name=CI -c user.email=ci@example.com commit --quiet --message Copy
  PATH=$checkout/.counterparts/node/bin:$PATH install_and_use git "git+file://$repository"
}

pids=()
for way in ${1:-pack git}; do
  "from_$way" >"$scratch/$way.log" 2>&1 &
  pids+=($!)
done
status=0
for pid in "${pids[@]}"; do wait "$pid" || status=1; done
cat "$scratch"/*.log
exit $status
