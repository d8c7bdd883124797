import { defineConfig } from "vitest/config";

const ALL = ["test/**/*.test.ts"];
/** The store and the engine, and a sample of the stages' SQL. */
const ON_BOTH_DATABASES = [
  "test/{store,engine}/**/*.test.ts",
  "test/access/clearance.test.ts",
  "test/grouping/{digest,query,undo}.test.ts",
  "test/intake/{label-map,secrecy}.test.ts",
  "test/lessons/hygiene.test.ts",
  "test/loop/follow-up.test.ts",
  "test/models/joins.test.ts",
];

const allOnPostgres = process.env.HEARSAY_TEST_DATABASE === "postgresql";
// Tests start real processes; the limit only has to end a hang.
const limits = { testTimeout: 180_000, hookTimeout: 180_000 };

const sqlite = { ...limits, name: "sqlite", include: ALL };
const postgresql = {
  ...limits,
  name: "postgresql",
  include: allOnPostgres ? ALL : ON_BOTH_DATABASES,
  env: { HEARSAY_TEST_DATABASE: "postgresql" },
  setupFiles: "test/support/postgres-setup.ts",
};

export default defineConfig({
  test: {
    projects: (allOnPostgres ? [postgresql] : [sqlite, postgresql]).map((test) => ({ test })),
    maxWorkers: "100%",
    globalSetup: "test/support/global-setup.ts",
    reporters: ["default", "./test/support/not-run-reporter.ts"],
  },
});
