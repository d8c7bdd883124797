#!/usr/bin/env bash
set -euo pipefail
dir=.counterparts/pytest
[ -f "$dir/installed" ] && exit
python3 -c 'import ensurepip' 2>/dev/null || { apt-get update -qq && apt-get install -y -qq python3-venv; }
python3 -m venv --clear "$dir"
"$dir/bin/pip" install -q pytest==9.1.1 pytest-rerunfailures==16.1 pytest-xdist==3.8.0
touch "$dir/installed"
