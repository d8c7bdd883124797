import { readFileSync } from "node:fs";
import { join } from "node:path";
import { onTestFinished, vi } from "vitest";
import { enqueue } from "../../src/store/outbox.ts";
import { startCli } from "../support/cli.ts";
import { REPORT } from "../support/loop.ts";
import { testProject } from "../support/project.ts";
import { folder, git, write } from "../support/repository.ts";

export const until = <Value>(holds: () => Value | Promise<Value>) =>
  vi.waitUntil(holds, { timeout: 100_000, interval: 200 });

/** A real worker with state folders of its own, as on another machine. */
export function startWorker(dir: string, env: NodeJS.ProcessEnv, ...args: string[]) {
  const own = { XDG_STATE_HOME: folder(), XDG_CACHE_HOME: folder(), TMPDIR: folder() };
  const worker = startCli(dir, ["worker", "--json", ...args], { ...env, ...own });
  onTestFinished(() => void worker.child.kill("SIGKILL"));
  const says = (text: string) =>
    until(() => {
      if (worker.output.stderr.includes(text)) return true;
      if (worker.child.exitCode !== null) throw new Error(`The worker has ended: ${JSON.stringify(worker.output)}`);
      return false;
    });
  const drain = () => {
    worker.child.kill("SIGTERM");
    return worker.finished;
  };
  return { ...worker, says, drain };
}

export function cloneOf(remote: string) {
  const dir = folder();
  git(dir, "clone", "--quiet", "--no-local", remote, ".");
  return dir;
}

/** Makes a bare copy of the repository its `origin`. */
export function addOrigin(dir: string) {
  const remote = folder();
  git(remote, "clone", "--quiet", "--bare", "--no-local", dir, ".");
  git(dir, "remote", "add", "origin", remote);
  return remote;
}

/** A project whose steps are deliveries. Each notes that it began, and then waits until the gate is open. */
export async function gatedDeliveries(databaseUrl: string) {
  const notes = folder();
  write(notes, { began: "" });
  const command = `cat >> ${notes}/began; until [ -e ${notes}/gate ]; do sleep 0.1; done`;
  const project = testProject({ replies: { command } }, {}, { databaseUrl });
  await project.importRows([REPORT]);
  const [{ cluster_id, signal_ids }] = await project.call("cluster list", {});
  const { store } = await project.session().project();
  return {
    ...project,
    store,
    makeDue(...keys: string[]) {
      const question = { kind: "question", task_id: null, signal_id: signal_ids[0], approved_by: "owner" } as const;
      const intents = keys.map((idempotency_key) => ({ ...question, idempotency_key, body: "Which version?" }));
      return store.transaction((tx) => enqueue(tx, cluster_id, intents, store.now()));
    },
    openGate: () => write(notes, { gate: "" }),
    began: () =>
      readFileSync(join(notes, "began"), "utf8")
        .split("\n")
        .slice(0, -1)
        .map((line) => JSON.parse(line).idempotency_key),
    statuses: async () =>
      (await store.db.selectFrom("outbox").select("status").execute()).map(({ status }) => status).sort(),
  };
}

export const forge = { kind: "git", remote: "origin" };
