import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fill, report } from "./inbox.bench.mjs";
import { CLI } from "./measure.mjs";

const ROUNDS = 101;
const IMPORTED = 20_000;

function start(dir, ...args) {
  const child = spawn(process.execPath, [CLI, ...args], { cwd: dir, stdio: ["ignore", "pipe", "ignore"] });
  return { child, closed: once(child, "close") };
}

async function serve(dir, signals, started) {
  const cluster = fill(dir, signals);
  const create = [CLI, "token", "create", "bench", "--role", "owner", "--clearance", "private", "--json"];
  const { token } = JSON.parse(execFileSync(process.execPath, create, { cwd: dir }));
  const server = start(dir, "serve", "--port", "0", "--json");
  started.push(server);
  const { url } = JSON.parse((await once(server.child.stdout, "data")).join(""));
  const headers = { Authorization: `Bearer ${token}` };
  async function get(path) {
    const response = await fetch(`${url}/api/${path}`, { headers });
    if (!response.ok) throw new Error(`${path}: ${await response.text()}`);
    return response.json();
  }
  return {
    inbox: () => get("inbox"),
    problem: () => get(`cluster/show?cluster_id=${cluster}`),
    newest: () => get(`signal/list?limit=1&offset=${signals}`),
  };
}

/** In turns, so that a busy moment hits all of them, and slowly enough to stay under the rate limit. */
async function medians(requests) {
  const samples = requests.map(() => []);
  for (let round = 0; round < ROUNDS; round++) {
    for (const [index, request] of requests.entries()) {
      const started = performance.now();
      await request();
      samples[index].push(performance.now() - started);
    }
    await sleep(50);
  }
  return samples.map((times) => times.sort((a, b) => a - b)[Math.floor(ROUNDS / 2)]);
}

export default async function serving() {
  const dirs = [0, 1].map(() => mkdtempSync(join(tmpdir(), "hearsay-bench-")));
  const started = [];
  try {
    const [small, large] = [await serve(dirs[0], 10_000, started), await serve(dirs[1], 100_000, started)];
    const requests = [small.inbox, small.problem, large.inbox, large.problem];
    await medians(requests);
    const quiet = await medians(requests);

    const rows = Array.from({ length: IMPORTED }, (_, index) => JSON.stringify(report(1000 + index)));
    writeFileSync(join(dirs[1], "more.jsonl"), rows.join("\n"));
    const importing = start(dirs[1], "import", "more.jsonl");
    started.push(importing);
    // An import reads its whole file before it writes.
    while (importing.child.exitCode === null && (await large.newest()).length === 0) await sleep(500);
    const busy = await medians(requests.slice(2));
    if (importing.child.exitCode !== null) throw new Error("The import ended before the measurement did.");

    return ["inbox", "problem"].flatMap((route, at) => {
      const base = { baseline: "at 10,000", baselineMs: quiet[at] };
      return [
        { label: `the ${route} route at 100,000 signals`, ms: quiet[at + 2], ...base, limit: 2 },
        { label: `the ${route} route at 100,000, during an import`, ms: busy[at], ...base, limit: 3 },
      ];
    });
  } finally {
    for (const { child } of started) child.kill();
    await Promise.all(started.map(({ closed }) => closed));
    for (const dir of dirs) rmSync(dir, { recursive: true, force: true });
  }
}
