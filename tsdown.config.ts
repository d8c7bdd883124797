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
  // Libraries are dependencies, so that a user's `npm audit` sees them, and bundling any other fails the build.
  // onnxruntime-web installs as 150 MB, of which local embeddings need 15 MB.
  deps: { onlyBundle: ["onnxruntime-web", "onnxruntime-common"] },
  plugins: [bundledLicenses()],
  // The ONNX runtime looks for these beside its own code.
  copy: ["mjs", "wasm"].map((ending) => `node_modules/onnxruntime-web/dist/ort-wasm-simd-threaded.${ending}`),
});
