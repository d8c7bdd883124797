// The steps are real deliveries, run by `hearsay worker`; what waits is the reply command.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import pg from "pg";
import { CLI, importSource, timeNode } from "./measure.mjs";

const STEPS = 200;
const GIVE_UP_MS = 600_000;
const MAKE_DUE = `
  insert into hearsay.outbox (outbox_id, kind, idempotency_key, status, cluster_id, signal_id, body, tries, created_at)
  select 'o-' || n, 'question', 'key-' || n, 'approved', cluster_id, signal_id, 'Which version?', 0, created_at
  from hearsay.signals, generate_series(1, ${STEPS}) as n`;

async function startWorker(dir, env, concurrency) {
  const child = spawn(process.execPath, [CLI, "worker", "--concurrency", String(concurrency)], {
    cwd: dir,
    env: { ...process.env, ...env },
    stdio: ["ignore", "ignore", "pipe"],
  });
  const exited = once(child, "exit");
  const [greeting] = await once(child.stderr.setEncoding("utf8"), "data");
  if (!greeting.includes("Taking")) throw new Error(`A worker did not start: ${greeting}`);
  child.stderr.resume();
  return { child, exited };
}

function createProject(dir, env, seconds) {
  const config = { replies: { command: `cat >> sent.log; sleep ${seconds}` } };
  const report = { title: "Export crashes", body: "Bug: the export fails with an error every time." };
  writeFileSync(join(dir, "hearsay.yaml"), JSON.stringify(config));
  writeFileSync(join(dir, "report.jsonl"), JSON.stringify(report));
  timeNode([CLI, "import", "report.jsonl"], dir, env);
}

/** Milliseconds from when the steps become due until the last is recorded, with the workers already running. */
async function timeSteps(server, { processes, concurrency, seconds }) {
  const name = `bench_${processes}_${seconds}`;
  const admin = new pg.Client(server);
  await admin.connect();
  await admin.query(`create database ${name}`).finally(() => admin.end());
  const env = { HEARSAY_DATABASE_URL: new URL(name, server).href };
  const dir = mkdtempSync(join(tmpdir(), "hearsay-bench-"));
  const db = new pg.Client(env.HEARSAY_DATABASE_URL);
  const workers = [];
  try {
    await db.connect();
    createProject(dir, env, seconds);
    while (workers.length < processes) workers.push(await startWorker(dir, env, concurrency));
    const started = performance.now();
    await db.query(MAKE_DUE);
    while ((await db.query("select from hearsay.outbox where status = 'sent'")).rowCount < STEPS) {
      if (performance.now() - started > GIVE_UP_MS) throw new Error("The workers did not finish.");
      await sleep(100);
    }
    const ms = performance.now() - started;
    await drain(workers);
    const sent = readFileSync(join(dir, "sent.log"), "utf8").trim().split("\n");
    if (sent.length !== STEPS || new Set(sent).size !== STEPS)
      throw new Error(`${STEPS} steps ran ${sent.length} times, ${new Set(sent).size} of them distinct.`);
    return ms;
  } finally {
    await drain(workers);
    await db.end();
    rmSync(dir, { recursive: true, force: true });
  }
}

function drain(workers) {
  return Promise.all(workers.splice(0).map(({ child, exited }) => child.kill("SIGTERM") && exited));
}

export default async function workers() {
  if (!existsSync(new URL("../.counterparts/postgresql/bin", import.meta.url))) {
    console.log("not run: workers needs PostgreSQL, which .ci/install/postgresql.sh installs");
    return [];
  }
  const [{ serverFolder, createServerIn, removeServer }] = await importSource(["../test/support/postgres-server.ts"]);
  const folder = serverFolder();
  try {
    const { url } = await createServerIn(folder);
    const baselineMs = await timeSteps(url, { processes: 1, concurrency: 1, seconds: 1 });
    const many = { processes: 4, concurrency: 4 };
    const ms = await timeSteps(url, { ...many, seconds: 1 });
    const unwaitingMs = await timeSteps(url, { ...many, seconds: 0 });
    return [
      {
        label: `${STEPS} steps of a second, none twice, by 16 workers in 4 processes, ${(baselineMs / ms).toFixed(1)} times as fast`,
        ms,
        baseline: "one worker",
        baselineMs,
        limit: 0.083,
      },
      { label: "the same steps without the wait", ms: unwaitingMs, baseline: "with it", baselineMs: ms, limit: 1 },
    ];
  } finally {
    removeServer(folder);
  }
}
