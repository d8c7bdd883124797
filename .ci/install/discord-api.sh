#!/usr/bin/env bash
# Discord's API description is in no package registry. DISCORD_OPENAPI names a copy of specs/openapi.json from the
# repository discord/discord-api-spec, at 74fda0f.
set -euo pipefail
mkdir -p .counterparts/discord
install -m 644 "${DISCORD_OPENAPI:-../shared/data/discord-openapi.json}" .counterparts/discord/openapi.json
