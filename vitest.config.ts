import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/**/*.test.ts"],
    // Tests start real processes; the limit only has to end a hang.
    testTimeout: 180_000,
    hookTimeout: 180_000,
    maxWorkers: "100%",
    globalSetup: "test/support/global-setup.ts",
    reporters: ["default", "./test/support/not-run-reporter.ts"],
  },
});
