id: help-text
entrypoint: cli help
scenario: The help lists every command
priority: P2
status: live
admitted: { by: maintainer@example.com, on: 2026-10-20 }
covers: ["src/help.js"]
trigger:
  run: node src/help.js
expects:
  - target: the help
    probe: { run: node src/help.js }
    assert: { golden: help.txt }
constraints: { data: fixtures }
