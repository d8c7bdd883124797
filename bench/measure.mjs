import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";

export const CLI = fileURLToPath(new URL("../dist/hearsay.mjs", import.meta.url));

// Loading extra certificates slows every Node process alike, which would flatter the ratios.
const { NODE_EXTRA_CA_CERTS: _, ...env } = process.env;

/** Milliseconds that Node takes to run with these arguments. */
export function timeNode(args, cwd, variables = {}) {
  const started = performance.now();
  execFileSync(process.execPath, args, { cwd, env: { ...env, ...variables }, stdio: "ignore" });
  return performance.now() - started;
}

/** The median of each measurement, taken in turns so that a busy moment hits all of them. */
export function medians(rounds, ...measurements) {
  const samples = Array.from({ length: rounds }, () => measurements.map((measure) => measure()));
  return measurements.map(
    (_, index) => samples.map((round) => round[index]).sort((a, b) => a - b)[Math.floor(rounds / 2)],
  );
}

/** Modules of src/, for measuring a part that no command runs alone. Node 20 cannot load TypeScript by itself. */
export async function importSource(paths) {
  const { build } = await import("tsdown");
  const outDir = fileURLToPath(new URL("../node_modules/.cache/hearsay-bench", import.meta.url));
  const entry = Object.fromEntries(
    paths.map((path, index) => [index, fileURLToPath(new URL(`../src/${path}`, import.meta.url))]),
  );
  await build({ config: false, entry, outDir, dts: false, logLevel: "error" });
  return Promise.all(paths.map((_, index) => import(`${outDir}/${index}.mjs`)));
}
