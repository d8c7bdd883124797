#!/usr/bin/env bash
set -euo pipefail
prefix="$PWD/.counterparts/gitea"
[ -x "$prefix/bin/gitea" ] || micromamba create -q -y -p "$prefix" -c conda-forge gitea=1.25.5
