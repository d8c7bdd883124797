// Runs every benchmark, or those named: `npm run bench -- startup`. Exits 1 when one misses its target.
import { readdirSync } from "node:fs";
import { availableParallelism, cpus } from "node:os";

const SUFFIX = ".bench.mjs";
const all = readdirSync(new URL(".", import.meta.url)).flatMap((file) =>
  file.endsWith(SUFFIX) ? file.slice(0, -SUFFIX.length) : [],
);
const named = process.argv.slice(2);

console.log(`${availableParallelism()} × ${cpus()[0]?.model}, Node ${process.version}`);
for (const name of named.length > 0 ? named : all) {
  const { default: measure } = await import(`./${name}${SUFFIX}`);
  for (const row of await measure()) {
    const { label, baseline, limit } = row;
    const [cost, base, unit] =
      "requests" in row ? [row.requests, row.baselineRequests, "requests"] : [row.ms, row.baselineMs, "ms"];
    const ratio = cost / base;
    if (ratio > limit) process.exitCode = 1;
    const figures = `${Math.round(cost)} ${unit}, ${ratio.toFixed(2)} × ${baseline} (${Math.round(base)} ${unit})`;
    console.log(`${ratio > limit ? "SHORT" : "ok   "} ${label}: ${figures}; at most ${limit}`);
  }
}
