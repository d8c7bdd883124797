import { defineConfig } from "vitest/config";

const ALL = "test/**/*.test.ts";
/** Tests that are slow, or that need more than Node and git. `npm test` runs the others. */
const FULL = "test/**/*.full.test.ts";
/** These run a second time, on PostgreSQL: the store, the engine, and a sample of the stages' SQL. */
const ON_BOTH_DATABASES = [
  "test/{store,engine}/**/*.test.ts",
  "test/access/marker-words.full.test.ts",
  "test/grouping/{digest,query,undo}.test.ts",
  "test/intake/{forget,label-map,secrecy}.test.ts",
  "test/upkeep/forgetting.test.ts",
  "test/lessons/hygiene.test.ts",
  "test/loop/follow-up.test.ts",
  "test/models/joins.test.ts",
  "test/monitoring/metrics.test.ts",
  "test/notices/notices.test.ts",
  "test/workers/worker.test.ts",
];
/** It varies git's history, not the SQL, and takes two minutes. */
const HINTS = "test/engine/hints.full.test.ts";

const inSharedProcesses = {
  // Loading src/ takes longer than most files' tests, so the files share their processes.
  isolate: false,
  // On Node 20 a closed SQLite store holds its memory until it is collected, and a large process starts others slowly.
  execArgv: ["--heap-growing-percent=30"],
};
const quick = { name: "quick", include: [ALL], exclude: [FULL], ...inSharedProcesses };
const full = { name: "full", include: [FULL], ...inSharedProcesses };
const postgresql = {
  name: "postgresql",
  ...(process.env.HEARSAY_TEST_DATABASE === "postgresql"
    ? { include: [ALL] }
    : { include: ON_BOTH_DATABASES, exclude: [HINTS] }),
  env: { HEARSAY_TEST_DATABASE: "postgresql" },
  setupFiles: ["test/support/setup.ts", "test/support/postgres-setup.ts"],
};

const common = {
  // Tests start real processes; the limit only has to end a hang.
  testTimeout: 180_000,
  hookTimeout: 180_000,
  restoreMocks: true,
  unstubEnvs: true,
  env: { HEARSAY_TEST_DATABASE: "sqlite" },
  setupFiles: ["test/support/setup.ts"],
  experimental: { fsModuleCache: true },
};

export default defineConfig({
  test: {
    projects: [quick, full, postgresql].map((project) => ({ test: { ...common, ...project } })),
    maxWorkers: "100%",
    globalSetup: "test/support/global-setup.ts",
    reporters: ["default", "./test/support/not-run-reporter.ts"],
  },
});
