import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { join } from "node:path";
import { build } from "tsdown";
import { afterAll } from "vitest";
import { packageFile } from "../../src/system/package-files.ts";

/** Safeguards that `HEARSAY_WITHOUT` takes out of the workers' copy of the source: the file, its text, and what is left. */
const SAFEGUARDS = {
  fence: ["src/engine/lease.ts", "await fence(tx, lease);", ""],
  marker: ["src/adapters/forges/issues.ts", "if (await isOwn(post, key))", "if (false)"],
  facts: ["src/domain/outward/replies.ts", "requireTrue(project, item.outbox_id)", "Promise.resolve()"],
};

function without(name: string) {
  const [file, text, rest] = SAFEGUARDS[name];
  return {
    name: "without",
    transform(code: string, id: string) {
      if (id !== packageFile(file)) return undefined;
      if (!code.includes(text)) throw new Error(`${file} no longer holds "${text}". Mend test/faults/build.ts.`);
      return code.replaceAll(text, rest);
    },
  };
}

/** Bundles the worker, inside the checkout so that it finds the packages and Hearsay's own files. */
export async function buildWorker() {
  const cache = packageFile("node_modules/.cache");
  mkdirSync(cache, { recursive: true });
  const outDir = mkdtempSync(join(cache, "faults-"));
  afterAll(() => rmSync(outDir, { recursive: true }));
  const { HEARSAY_WITHOUT } = process.env;
  await build({
    config: false,
    entry: { worker: packageFile("test/faults/worker-process.ts") },
    outDir,
    platform: "node",
    dts: false,
    logLevel: "error",
    // Hundreds of workers start, and most of a start is spent in loading these file by file.
    deps: { alwaysBundle: [/^(zod|kysely|yaml)(\/|$)/] },
    plugins: HEARSAY_WITHOUT ? [without(HEARSAY_WITHOUT)] : [],
  });
  return join(outDir, "worker.mjs");
}
