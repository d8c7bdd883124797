import { expect, test, vi } from "vitest";
import type { Actor } from "../../src/core/roles.ts";
import { surveyorLease } from "../../src/domain/sandbox.ts";
import { updateAttempt } from "../../src/store/attempts.ts";
import { acquireLease } from "../../src/store/leases.ts";
import { acceptedTask, approvedTask, FIX, FIXED, offers, person, TEST_ONLY } from "../support/loop.ts";
import { commit, folder, git, write } from "../support/repository.ts";
import { scriptedProver } from "../support/scripted-prover.ts";

type Loop = Awaited<ReturnType<typeof acceptedTask>>;

const BY_HAND = { worker: null, reviewer: null };
const TOKEN: Actor = { id: "token:fixer", roles: ["worker"] };
const NO_SANDBOX = { code: "no_sandbox" };

/** The project goes on as on a machine with only git, whose config does not say `sandbox: none`. */
function loseSandbox({ dir, config }: Loop, more: object = {}) {
  write(dir, { "hearsay.yaml": JSON.stringify({ ...config, ...more, sandbox: "auto" }) });
  const bin = folder();
  git(bin, "-c", 'alias.link=!ln -s "$(git --exec-path)/git" .', "link");
  vi.stubEnv("PATH", bin);
}

async function startSandboxedWorker({ session }: Loop) {
  await acquireLease((await session().project()).store.db, surveyorLease("worker", true), "elsewhere", 60_000);
}

/** Claims with a clone, and makes the fix there. Gives the same fix as a diff. */
async function fixInClone({ call, task_id }: Loop, actor: Actor) {
  const workspace = String((await call("task claim", { task_id }, actor)).workspace);
  write(workspace, FIX);
  git(workspace, "add", "-A");
  return `${git(workspace, "diff", "--cached")}\n`;
}

test.for([
  ["a person's diff on a cloned claim", person("ada"), true],
  ["a token's workspace", TOKEN, false],
  ["an MCP agent's workspace", { ...TOKEN, id: "mcp:fixer" }, false],
] as const)("%s is not run later on a machine with no sandbox", async ([, actor, asDiff]) => {
  const loop = await acceptedTask(BY_HAND);
  const { call, task_id, dir } = loop;
  const diff = await fixInClone(loop, actor);
  const { attempts } = await call("task submit", { task_id, patch: asDiff ? diff : undefined }, actor);
  commit(dir, { "README.md": "More\n" });
  loseSandbox(loop);
  await expect(call("task review", { task_id, verdict: "approve" })).rejects.toMatchObject(NO_SANDBOX);
  await updateAttempt((await loop.session().project()).store.db, attempts[0].attempt_id, { status: "blocked" });
  await expect(call("task prove", { task_id })).rejects.toMatchObject(NO_SANDBOX);
});

test("without a sandbox a person's own work is proven, and a token runs nothing", async () => {
  const loop = await acceptedTask(BY_HAND);
  const { call, task_id } = loop;
  await fixInClone(loop, TOKEN);
  loseSandbox(loop);
  await expect(call("task submit", { task_id }, TOKEN)).rejects.toMatchObject(NO_SANDBOX);
  await expect(call("prove", { base: "main" }, TOKEN)).rejects.toMatchObject(NO_SANDBOX);
  await expect(call("verify", { all: true }, TOKEN)).rejects.toMatchObject(NO_SANDBOX);
  await call("task unclaim", { task_id }, TOKEN);
  await fixInClone(loop, person("ada"));
  expect((await call("task submit", { task_id }, person("ada"))).status).toBe("review_pending");
});

test("a machine with no sandbox takes a diff for a worker that has one, and neither runs nor fails it", async () => {
  const loop = await acceptedTask(BY_HAND);
  const { call, task_id, run } = loop;
  const patch = await fixInClone(loop, TOKEN);
  loseSandbox(loop);
  await startSandboxedWorker(loop);
  expect(await call("task submit", { task_id, patch }, TOKEN)).toMatchObject({ proof: null });
  expect(await run()).toMatchObject({ steps: [], retrying: [], waiting: [{ step: "prove", kind: "worker" }] });
  loop.clock.jump(61_000);
  if (!loop.databaseUrl) expect((await run()).waiting).toMatchObject([{ kind: "blocked", on: "an owner" }]);
});

test("a server with no sandbox still asks a person to start the agent for a worker that has one", async () => {
  const loop = await acceptedTask({ config: { autonomy: { work: "ask" } } });
  loseSandbox(loop);
  await startSandboxedWorker(loop);
  expect((await loop.run()).waiting).toMatchObject([{ operation: "task start" }]);
  await loop.call("task start", { task_id: loop.task_id });
  expect(await loop.run()).toMatchObject({ steps: [], waiting: [{ kind: "worker" }] });
});

test("without a sandbox, an automatic merge that needs a new trial waits and does not fail", async () => {
  const loop = await approvedTask();
  commit(loop.dir, { "README.md": "More\n" });
  loseSandbox(loop, { autonomy: { merge: "auto" } });
  expect(await loop.run()).toMatchObject({ steps: [], retrying: [], waiting: [{ step: "merge", kind: "blocked" }] });
});

test("without a sandbox, an agent's earlier test is not run on a person's patch, nor a lesson's check on the agent's", async () => {
  const verifyRelease = vi.fn(scriptedProver.verifyRelease);
  const loop = await acceptedTask({
    prover: { ...scriptedProver, verifyRelease },
    worker: [offers(FIX)],
    reviewer: null,
  });
  const { call, task_id } = loop;
  await loop.run();
  const { head } = await call("task review", { task_id, verdict: "request_changes", finding: ["Another test"] });
  loseSandbox(loop);
  const workspace = String((await call("task claim", { task_id })).workspace);
  write(workspace, { "src/slug.js": FIXED, "test/spaces.test.js": `${TEST_ONLY["test/spaces.test.js"]}// Mine\n` });
  const { proof } = await call("task submit", { task_id });
  expect(proof).toMatchObject({ verdict: "pass", suspicions: [{ code: "earlier_case_not_run" }] });
  expect(verifyRelease).not.toHaveBeenCalled();

  const lesson = { lesson_id: "dashes", rule: "Replace all", verification: "exit 0", evidence: [{ fix: head }] };
  write(loop.dir, { "hearsay/lessons/dashes.yaml": JSON.stringify({ ...lesson, scope: ["src"], reason: "Links" }) });
  expect((await call("lesson prove", { lesson_id: "dashes" })).reason).toContain("an unmerged patch");
});
