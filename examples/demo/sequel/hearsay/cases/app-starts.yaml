id: app-starts
entrypoint: cli theme
scenario: A new install starts with the light theme
priority: P0
status: live
admitted: { by: maintainer@example.com, on: 2026-10-20 }
covers: ["src/**", "test/**"]
trigger:
  run: node src/cli.js theme
expects:
  - target: the theme
    probe: { run: node src/cli.js theme }
    assert: { equals: light }
constraints: { data: fixtures }
