/** Top to bottom. A folder may import only from the layers below its own. */
const LAYERS = [
  "cli|http|mcp|library",
  "operations",
  "engine",
  "stages",
  "domain",
  "verify",
  "adapters",
  "store",
  "system",
  "core",
];

const rule = (name, from, to) => ({ name, severity: "error", from, to });

export default {
  forbidden: [
    ...LAYERS.slice(1).map((layer, index) =>
      rule(
        `${layer}-imports-only-downwards`,
        { path: `^src/(${layer})/` },
        { path: `^src/(${LAYERS.slice(0, index + 1).join("|")})/` },
      ),
    ),
    rule(
      "stages-meet-only-in-the-store",
      { path: "^src/stages/([^/]+)/" },
      { path: "^src/stages/[^/]+/", pathNot: "^src/stages/$1/" },
    ),
    rule(
      "faces-call-operations",
      { path: "^src/(cli|http|mcp|library)/" },
      { path: "^src/(engine|stages|domain|verify|adapters|store)/" },
    ),
    rule(
      "outward-acts-pass-the-door",
      { pathNot: "^src/(domain/outward|adapters)/" },
      {
        path: [
          "^src/adapters/(channels|notices)/",
          "^src/adapters/forges/(index|git/remote|git/advance-branch)\\.ts$",
          "^src/adapters/sources/[^/]+/(forge|channel|tracker)\\.ts$",
        ],
      },
    ),
    rule("verify-needs-no-store", { path: "^src/verify/" }, { path: "^src/store/" }),
    // lint/store-writes.grit refuses the other ways to write.
    rule(
      "only-the-store-prepares-and-writes",
      { pathNot: "^src/store/" },
      { path: "^src/store/(prepared|writing)\\.ts$" },
    ),
    rule(
      "only-migrate-imports-migrations",
      { pathNot: "^src/store/migrate\\.ts$" },
      { path: "^src/store/migrations/\\d" },
    ),
    rule("core-does-no-io", { path: "^src/core/" }, { dependencyTypes: ["core"] }),
    rule("no-cycles", {}, { circular: true, viaOnly: { dependencyTypesNot: ["type-only"] } }),
  ],
  options: {
    doNotFollow: { path: "node_modules" },
    tsPreCompilationDeps: true,
    tsConfig: { fileName: "tsconfig.json" },
  },
};
