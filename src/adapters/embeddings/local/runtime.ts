import { createRequire } from "node:module";
import { join } from "node:path";

export type Runtime = typeof import("onnxruntime-web");

/** The native runtime where the project or Hearsay's own installation has it, and otherwise WebAssembly. */
export async function loadRuntime(root: string): Promise<Runtime> {
  for (const from of [import.meta.url, join(root, "package.json")]) {
    try {
      return createRequire(from)("onnxruntime-node");
    } catch {
      // Not installed there, or not built for this machine.
    }
  }
  const runtime = await import("onnxruntime-web");
  runtime.env.wasm.numThreads = 1;
  return runtime;
}
