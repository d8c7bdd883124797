#!/usr/bin/env bash
set -euo pipefail
command -v bwrap >/dev/null || { apt-get update -qq && apt-get install -y -qq bubblewrap; }
