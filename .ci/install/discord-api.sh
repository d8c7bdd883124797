#!/usr/bin/env bash
# Discord publishes its API description in no package registry, so the one test that reads it is optional.
# DISCORD_OPENAPI names a copy of specs/openapi.json from the repository discord/discord-api-spec, at 74fda0f.
set -euo pipefail
description=${DISCORD_OPENAPI:-../shared/data/discord-openapi.json}
if [ -z "${DISCORD_OPENAPI:-}" ] && [ ! -f "$description" ]; then
  echo "Optional: set DISCORD_OPENAPI to check the Discord source against Discord's API description."
  exit
fi
mkdir -p .counterparts/discord
install -m 644 "$description" .counterparts/discord/openapi.json
