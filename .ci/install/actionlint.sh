#!/usr/bin/env bash
set -euo pipefail
prefix="$PWD/.counterparts/actionlint"
[ -x "$prefix/bin/actionlint" ] || micromamba create -q -y -p "$prefix" -c conda-forge actionlint=1.7.12
