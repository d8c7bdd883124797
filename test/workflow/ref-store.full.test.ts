import { execFileSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, type TestContext, test, vi } from "vitest";
import { advanceTarget } from "../../src/domain/outward/forge.ts";
import { type InputOf, type OperationName, perform, Session } from "../../src/operations/index.ts";
import { processId } from "../../src/system/host.ts";
import { parseConfig } from "../../src/system/settings.ts";
import { FIX, type LoopOptions, offers, REPORT } from "../support/loop.ts";
import { newDatabase } from "../support/postgres.ts";
import { folder, git, write } from "../support/repository.ts";
import { scriptedProver } from "../support/scripted-prover.ts";
import { openScene } from "../tracker/scene.ts";

const KEY = "made-up key for these tests";
const [STORE, LOCK] = ["refs/hearsay/store", "refs/hearsay/lock"];
const WAITING = "Another job is changing the records. Waiting for it to end.";

type Options = Partial<ConstructorParameters<typeof Session>[0]>;

/** A public repository on the GitHub stand-in, with one issue. Each call runs in a fresh clone, as a job does. */
async function repositoryWithIssue(context: TestContext, options: LoopOptions = {}) {
  const scene = await openScene(context, "github");
  const { hub } = scene;
  const config = { autonomy: { work: "auto", reply: "auto" }, ...options.config };
  const project = await scene.startProject({ forge: {}, reviewer: null, ...options, config });
  await scene.openIssue();

  async function call<Name extends OperationName>(name: Name, input: InputOf<Name>, more: Options = {}) {
    const cwd = more.cwd ?? folder();
    if (!more.cwd) git(cwd, "clone", "--quiet", hub.bare, ".");
    const session = new Session({ cwd, storeKey: KEY, databaseUrl: "", prover: scriptedProver, ...more });
    return perform(session, name, input).finally(() => session.close());
  }
  const run = (more?: Options) => call("run", { once: true }, more);
  async function decide(input: object) {
    const [{ cluster_id }] = await call("cluster list", {});
    return call("triage", { cluster_id, reason: "It breaks links", ...input });
  }
  const pushes = () => hub.requests.filter((line) => line.endsWith("/git-receive-pack")).length;
  const refs = () => hub.inBare("for-each-ref", "--format=%(refname) %(objectname)", "refs/hearsay");
  const inBare = (input: string | Buffer, ...args: string[]) =>
    execFileSync("git", ["-c", "user.name=A", "-c", "user.email=a@example.com", ...args], { cwd: hub.bare, input })
      .toString()
      .trim();
  /** As a job on another machine leaves it. That machine has this one's name, and the job had this process's id. */
  function lockElsewhere(ms: number) {
    const holder = { boot: "other", process: processId(), until: new Date(Date.now() + ms).toISOString(), nonce: "n" };
    hub.inBare("update-ref", LOCK, inBare(JSON.stringify(holder), "commit-tree", inBare("", "mktree")));
  }
  return { ...scene, project, call, run, decide, pushes, refs, inBare, lockElsewhere };
}

/** Its `said` resolves when a job says that it waits. */
function watchForWait() {
  let resolve = () => {};
  const said = new Promise<void>((done) => {
    resolve = done;
  });
  return { said, progress: ({ message }) => message === WAITING && resolve() };
}

function importRow(row: object) {
  const dir = folder();
  write(dir, { "rows.jsonl": JSON.stringify({ ...REPORT, ...row }) });
  return { files: [join(dir, "rows.jsonl")] };
}

test("the ref is one encrypted commit, which only news changes, and a wrong key or a fault never does", async (context) => {
  const { hub, call, run, refs, pushes, inBare, openIssue } = await repositoryWithIssue(context);
  await run();
  const saved = refs();
  expect(saved).toMatch(/^refs\/hearsay\/store \w+$/);
  expect(hub.inBare("rev-list", "--count", STORE)).toBe("1");
  expect(inBare(hub.inBare("ls-tree", "--object-only", STORE), "cat-file", "--batch")).not.toContain("\x1f\ufffd\b\0");

  const before = pushes();
  await run();
  expect(await call("inbox", {})).toMatchObject([{ title: REPORT.title }]);
  await expect(run({ storeKey: `${KEY}!` })).rejects.toMatchObject({ code: "wrong_store_key" });
  await expect(run({ storeKey: "short" })).rejects.toMatchObject({ code: "weak_store_key" });
  await expect(call("run", { watch: true })).rejects.toMatchObject({ code: "store_in_ref" });
  hub.intercept = ({ url }) => url.pathname.endsWith("/info/refs") && { status: 404 };
  await expect(call("inbox", {})).rejects.toMatchObject({ code: "remote_failed" });
  hub.intercept = undefined;
  expect([pushes(), refs()]).toEqual([before, saved]);

  await openIssue({ title: "The search box crashes", body: "Bug: typing in the search box crashes the page." });
  hub.loseAnswer = "POST /acme/slugs.git/git-receive-pack";
  await run();
  expect(hub.loseAnswer).toBe("");
  expect(await call("signal list", {})).toHaveLength(2);
  expect(hub.inBare("rev-list", "--count", "--glob=refs/hearsay")).toBe("1");
});

test("of two jobs that start from the same records, one posts, and the other starts again with its own news", async (context) => {
  const { hub, call, run, decide, ownComments, openIssue, refs } = await repositoryWithIssue(context);
  await run();
  await decide({ decision: "investigate", question: "Which version is it?" });
  let isFirst = true;
  // The slow job has loaded the records and is about to read the issues, when a quick one does everything.
  hub.onRequest = async ({ url }) => {
    if (!url.pathname.endsWith("/issues") || !isFirst) return;
    isFirst = false;
    await run();
    await openIssue({ title: "The search box crashes", body: "Bug: typing in the search box crashes the page." });
  };
  const said: string[] = [];
  await run({ progress: ({ message }) => said.push(message) });
  expect(said).toContainEqual(expect.stringContaining("Starting again"));
  expect(await ownComments(1)).toHaveLength(1);
  expect(await call("outbox list", {})).toMatchObject([{ status: "sent" }]);
  expect(await call("signal list", {})).toHaveLength(2);
  expect(refs()).not.toContain(LOCK);
});

test("a job waits while another's agent works, a reader does not, and the agent never gets the key", async (context) => {
  const gate = join(folder(), "open");
  const code = `while (!fs.existsSync(${JSON.stringify(gate)})) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 50)`;
  const { project, call, run, decide } = await repositoryWithIssue(context, {
    worker: [{ ...offers(FIX), code }],
    agent: { env: ["HEARSAY_STORE_KEY"] },
  });
  vi.stubEnv("HEARSAY_STORE_KEY", KEY);
  await run();
  const { task_id } = await decide({ decision: "accept", acceptance: ["No link has a space"] });
  const first = run();
  await vi.waitUntil(() => project.calls("worker").length > 0, 60_000);
  expect(await call("task show", { task_id })).toMatchObject({ status: "implementing" });
  const { said, progress } = watchForWait();
  const second = run({ progress });
  await said;
  write("/", { [gate]: "" });
  await Promise.all([first, second]);
  expect(project.calls("worker")).toMatchObject([{ env: expect.not.objectContaining({ HEARSAY_STORE_KEY: KEY }) }]);
  expect(await call("task show", { task_id })).toMatchObject({ status: "review_pending" });
});

test("a lock from another machine holds until it runs out, and a job that meets one at the door does not act", async (context) => {
  const { hub, run, decide, ownComments, lockElsewhere, refs } = await repositoryWithIssue(context);
  await run();
  await decide({ decision: "investigate", question: "Which version is it?" });
  let isFirst = true;
  hub.onRequest = ({ url }) => {
    if (!url.pathname.endsWith("/issues") || !isFirst) return;
    isFirst = false;
    lockElsewhere(3_600_000);
  };
  const { said, progress } = watchForWait();
  const running = run({ progress });
  await said;
  expect(await ownComments(1)).toEqual([]);
  lockElsewhere(-1);
  await running;
  expect(await ownComments(1)).toHaveLength(1);
  expect(refs()).not.toContain(LOCK);
});

test("a public repository's ref takes no other source, even if the repository was private at first", async (context) => {
  const { hub, project, call, run, refs, openIssue } = await repositoryWithIssue(context);
  const refused = { code: "not_public", kind: "invalid" };
  const withSource = (source: object) => {
    const configFile = join(folder(), "other.yaml");
    write("/", { [configFile]: JSON.stringify({ ...project.config, sources: [source] }) });
    return { configFile };
  };
  const mark = join(folder(), "ran");
  await expect(run(withSource({ kind: "command", name: "desk", run: `touch ${mark}` }))).rejects.toMatchObject(refused);
  expect(existsSync(mark)).toBe(false);
  const secret = await openScene(context, "github");
  Object.assign(secret.hub.settings, { private: true, visibility: "private" });
  await expect(run(withSource(secret.site))).rejects.toMatchObject(refused);
  expect(secret.hub.requests).toEqual(["GET "]);
  await expect(call("import", importRow({}))).rejects.toMatchObject(refused);
  expect(refs()).toBe("");

  Object.assign(hub.settings, { private: true, visibility: "private" });
  await call("import", importRow({}));
  await run();
  Object.assign(hub.settings, { private: false, visibility: "public" });
  await expect(run()).rejects.toMatchObject({ ...refused, message: expect.stringContaining("1 report from others") });
  await call("signal forget", { author: REPORT.author });
  // Hearsay makes a security report private, but its source is public.
  await openIssue({ title: "Security vulnerability", body: "An SQL injection in the login form leaks passwords." });
  await run();
  expect(await call("signal list", {})).toContainEqual(expect.objectContaining({ critical: "security" }));
});

test("records move into the ref, come back from a backup, and move on to PostgreSQL", async (context) => {
  const { hub, project, call, run, refs } = await repositoryWithIssue(context);
  const here = { cwd: project.dir };
  await call("collect", {}, { ...here, storeKey: "" });
  await expect(run(here)).rejects.toMatchObject({ code: "records_not_moved" });
  expect(await call("migrate", { to: "ref" }, here)).toMatchObject({ records: { signals: 1 } });
  await expect(call("migrate", { to: "ref" }, here)).rejects.toMatchObject({ code: "store_not_empty" });

  const file = join(folder(), "records.backup");
  await call("backup", { file });
  hub.inBare("update-ref", "-d", STORE);
  await expect(call("backup", { file })).rejects.toMatchObject({ code: "no_store" });
  await call("restore", { file });
  const databaseUrl = await newDatabase(context);
  expect(await call("migrate", { to: databaseUrl })).toMatchObject({ from: STORE });
  hub.inBare("update-ref", "-d", STORE);
  await run({ databaseUrl });
  expect(await call("inbox", {}, { databaseUrl })).toMatchObject([{ title: REPORT.title }]);
  expect(refs()).toBe("");
});

test("records over the size limit are not saved", async (context) => {
  const { project, refs } = await repositoryWithIssue(context);
  const session = new Session({ cwd: project.dir, storeKey: KEY, databaseUrl: "" });
  const filling = session.using("change", async () => {
    const { db } = (await session.project()).store;
    await db
      .insertInto("fingerprints")
      .values({ batch_id: "b", salt: "", entries: randomBytes(50e6) })
      .execute();
  });
  await expect(filling.finally(() => session.close())).rejects.toMatchObject({ code: "store_too_large" });
  expect(refs()).toBe("");
});

test("a job's clone gets the history that it lacks, and takes no merge that would be lost with it", async (context) => {
  const { hub } = await repositoryWithIssue(context);
  const cwd = folder();
  git(cwd, "clone", "--quiet", "--depth=1", `file://${hub.bare}`, ".");
  expect(git(cwd, "rev-parse", "--is-shallow-repository")).toBe("true");
  const session = new Session({ cwd, storeKey: KEY, databaseUrl: "" });
  const opened = await session.using("read", () => session.project()).finally(() => session.close());
  expect(git(cwd, "rev-parse", "--is-shallow-repository")).toBe("false");

  const withoutForge = { ...opened, config: parseConfig("hearsay.yaml", "{}") };
  await expect(advanceTarget(withoutForge, "merge", "", "")).rejects.toMatchObject({ code: "no_forge" });
});
