#!/usr/bin/env bash
# Runs a second time, on Node 24, the tests of what differs there: node:sqlite, the reports of node:test, and processes.
# .ci/package/run.sh runs the demo and the server on it.
set -euo pipefail
cd "$(dirname "$0")/.."
PATH=$PWD/.counterparts/node/bin:$PATH
node --version | grep '^v24\.'
node_modules/.bin/vitest run --project quick test/store/store.test.ts test/store/leases.test.ts \
  test/system/process.test.ts test/compatibility/schema-dump.test.ts test/upkeep/copies.test.ts test/library
