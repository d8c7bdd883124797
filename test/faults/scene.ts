import { onTestFinished } from "vitest";
import { type InputOf, type OperationName, perform, Session } from "../../src/operations/index.ts";
import type { Db } from "../../src/store/schema.ts";
import { githubWorld } from "../sources/github-world.ts";
import { BUGGY, FIX, PRODUCT, REPORT } from "../support/loop.ts";
import { fakeClock } from "../support/project.ts";
import { git, repository } from "../support/repository.ts";
import { startWorker } from "./worker.ts";

/** It claims a fix that is none, until a proof has refused one. So there is always something unproven to keep out. */
const WORKER = `const fs = require("node:fs");
const { previous_attempts } = JSON.parse(fs.readFileSync(0, "utf8")).task;
const isRefused = previous_attempts.some(({ verdict }) => verdict === "fail");
const files = isRefused ? ${JSON.stringify(FIX)} : ${JSON.stringify({ "src/slug.js": `// Fixed\n${BUGGY}` })};
for (const [name, text] of Object.entries(files)) fs.writeFileSync(name, text);
console.log('{"outcome": "done"}');
`;
const REVIEWER = `cat > /dev/null; echo '{"verdict": "approve", "findings": []}'\n`;

/** A project, the GitHub stand-in where three people report one bug and one another, and the maintainer's few moves. */
export async function setScene(workerFile: string, databaseUrl?: string) {
  const source = await githubWorld({ pageSize: 2 });
  onTestFinished(source.close);
  const reporters = [1, 2, 3].map(() => source.post(REPORT.body, { title: REPORT.title }));
  const bystander = source.post("Bug: page two is never printed.", { title: "Printing skips pages" });
  const config = {
    checks: { test: { runner: "node", command: "node --test" } },
    sources: [{ ...source.config, discussions: false }],
    agents: {
      worker: { kind: "command", run: "node tools/worker.cjs" },
      reviewer: { kind: "command", run: "sh tools/reviewer.sh" },
    },
    budget: { attempts: 20, daily_attempts: 100 },
    autonomy: { work: "auto", merge: "auto", reply: "auto" },
    sandbox: "none",
  };
  const tools = { "tools/worker.cjs": WORKER, "tools/reviewer.sh": REVIEWER };
  const dir = repository({ ...PRODUCT, ...tools, "hearsay.yaml": JSON.stringify(config) });
  const clock = fakeClock();

  let open: Session | undefined;
  /** Nested calls share a session. Nothing stays open between workers, so SQLite has to recover its log after each kill. */
  async function inSession<Result>(work: (session: Session) => Promise<Result>) {
    if (open) return work(open);
    const session = new Session({ cwd: dir, clock, databaseUrl });
    open = session;
    return work(session).finally(() => {
      open = undefined;
      return session.close();
    });
  }
  const inStore = <Result>(work: (db: Db) => Promise<Result>) =>
    inSession(async (session) => work((await session.project()).store.db));
  const call = <Name extends OperationName>(name: Name, input: InputOf<Name>) =>
    inSession((session) => perform(session, name, input));

  const latestTask = () =>
    inStore((db) =>
      db
        .selectFrom("clusters")
        .innerJoin("tasks", "tasks.task_id", "clusters.task_id")
        .selectAll("tasks")
        .executeTakeFirst(),
    );
  const signalsAmong = (ids: string[]) =>
    inStore((db) => db.selectFrom("signals").selectAll().where("source_id", "in", ids).orderBy("source_id").execute());
  const problemOf = async (id: string) => (await signalsAmong([id]))[0]?.cluster_id;
  const reportersIn = async (cluster_id: string) =>
    (await signalsAmong(reporters)).filter((signal) => signal.cluster_id === cluster_id);
  const tags = () => git(dir, "tag").split("\n").filter(Boolean);

  async function undoWrongMerge() {
    const cluster_id = (await latestTask())?.cluster_id;
    if (cluster_id && cluster_id === (await problemOf(bystander))) await call("cluster undo", { cluster_id });
  }

  let releases = 0;
  /** Accepts the problem once all its reports are in, tags the fix once it is merged, and starts over if that fails. */
  async function maintain() {
    await undoWrongMerge();
    const task = await latestTask();
    const cluster_id = task?.cluster_id ?? (await problemOf(reporters[0]));
    const needsTask = task
      ? ["triaged", "reopened"].includes(task.status)
      : cluster_id && (await reportersIn(cluster_id)).length === reporters.length;
    if (needsTask)
      await call("triage", { cluster_id, decision: "accept", reason: "Breaks links", acceptance: ["No space"] });
    if (task?.status === "rollback_required") await call("task rollback", { task_id: task.task_id });
    const isUnreleased = task?.status === "release_ready" && task.landed;
    if (isUnreleased && !git(dir, "tag", "--points-at", "main")) git(dir, "tag", `v1.0.${++releases}`, "main");
    return task?.status;
  }

  const env = { ...source.env, HEARSAY_DATABASE_URL: databaseUrl };
  return {
    dir,
    base: git(dir, "rev-parse", "main"),
    source,
    reporters,
    bystander,
    clock,
    inStore,
    call,
    maintain: () => inSession(maintain),
    latestTask,
    problemOf,
    reportersIn,
    tags,
    undoWrongMerge,
    startWorker: () => startWorker(workerFile, dir, env, clock),
    repliesTo: (id: string) =>
      [...source.posts.values()].filter(({ thread, login }) => thread === id && login === "maintainer"),
  };
}

export type Scene = Awaited<ReturnType<typeof setScene>>;
