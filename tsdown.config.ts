import { defineConfig } from "tsdown";

export default defineConfig({
  entry: {
    hearsay: "src/cli/main.ts",
    "case-runner": "src/verify/cases/run/runner.ts",
    "embedding-worker": "src/adapters/embeddings/local/worker.ts",
  },
  platform: "node",
  target: "node20.19",
  dts: false,
});
