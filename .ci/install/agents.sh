#!/usr/bin/env bash
# The agent programs, from their makers' packages. No install script runs: the tests start the binaries directly.
set -euo pipefail
packages="@openai/codex@0.177.3 @anthropic-ai/claude-code@2.1.358 opencode-ai@1.19.5"
dir=.counterparts/agents
[ "$(cat "$dir/installed" 2>/dev/null)" = "$packages" ] && exit

mkdir -p "$dir"
npm install --prefix "$dir" --save-exact --ignore-scripts --no-audit --no-fund $packages
echo "$packages" >"$dir/installed"
