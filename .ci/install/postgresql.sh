#!/usr/bin/env bash
# Debian keeps the server's programs off PATH, in a folder named after the version.
set -euo pipefail
compgen -G '/usr/lib/postgresql/*/bin/initdb' >/dev/null ||
  { apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -y -qq postgresql; }
mkdir -p .counterparts/postgresql
ln -sfn "$(printf '%s\n' /usr/lib/postgresql/*/bin | sort -V | tail -1)" .counterparts/postgresql/bin
