#!/usr/bin/env bash
# GitHub's published descriptions of its REST and GraphQL APIs, and a library that reads the latter.
set -euo pipefail
rest=@octokit/openapi@24.0.0
graphql=@octokit/graphql-schema@16.0.0
checker=graphql@16.11.0
dir=.counterparts/github-api

[ "$(cat "$dir/installed" 2>/dev/null)" = "$rest $graphql $checker" ] && exit
mkdir -p "$dir"
cd "$dir"

# The REST package unpacks to over 400 MB, so only one file of each is kept.
keep() {
  local archive
  archive=$(npm pack --silent "$1")
  tar -xzOf "$archive" --occurrence "package/$2" >"$3"
  rm "$archive"
}
echo '{ "private": true }' >package.json
keep "$rest" generated/api.github.com.json rest.json
keep "$graphql" schema.json graphql.json
npm install --save-exact --ignore-scripts --no-audit --no-fund --loglevel error "$checker"
echo "$rest $graphql $checker" >installed
