#!/usr/bin/env bash
# The newest Node that the package supports; it has node:sqlite.
set -euo pipefail
prefix="$PWD/.counterparts/node"
[ -x "$prefix/bin/node" ] || micromamba create -q -y -p "$prefix" -c conda-forge 'nodejs=24'
