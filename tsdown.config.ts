import { defineConfig } from "tsdown";
import { bundledLicenses } from "./scripts/bundled-licenses.mjs";

export default defineConfig({
  entry: {
    hearsay: "src/cli/main.ts",
    library: "src/library/index.ts",
    "case-runner": "src/verify/cases/run/runner.ts",
    "embedding-worker": "src/adapters/embeddings/local/worker.ts",
  },
  platform: "node",
  target: "node20.19",
  dts: false,
  // A devDependency that src/ imports is bundled, so that an install gets only the part of it that is used.
  deps: { onlyBundle: false },
  plugins: [bundledLicenses()],
  // The ONNX runtime looks for these beside its own code.
  copy: ["mjs", "wasm"].map((ending) => `node_modules/onnxruntime-web/dist/ort-wasm-simd-threaded.${ending}`),
});
