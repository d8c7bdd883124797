import { expect, onTestFinished, test, vi } from "vitest";
import { advanceTarget, openForge } from "../../src/domain/outward/forge.ts";
import { underLease } from "../../src/engine/lease.ts";
import { acquireLease, revokeLease } from "../../src/store/leases.ts";
import { approvedTask, FIX } from "../support/loop.ts";
import { testProject } from "../support/project.ts";
import { commit, git } from "../support/repository.ts";
import { standIn } from "../support/stand-in.ts";

const TEXT = { title: "Fix", body: "" };

/** Tries each write to a forge, and gives the error codes and the requests that the forge received. */
async function tryWrites(autonomy: object, prepare = async (project, _call) => project) {
  const server = await standIn(() => ({ status: 500 }));
  onTestFinished(server.close);
  vi.stubEnv("DOOR_TOKEN", "made-up");
  const config = { kind: "github", repo: "acme/app", api_url: server.url, token_env: "DOOR_TOKEN" };
  const { session, call } = testProject({ forge: config, autonomy });
  const forge = openForge(await prepare(await session().project(), call));
  const writes = [
    () => forge.pushBranch({ branch: "hearsay/t-1", commit: "HEAD" }),
    () => forge.openPull("hearsay/t-1", TEXT),
    () => forge.editPull(1, { state: "closed" }),
    () => forge.mergePull({ number: 1, head: "abc" }, TEXT),
  ];
  const codes = [];
  for (const write of writes) codes.push(await write().catch(({ code }) => code));
  return { codes, requests: server.requests };
}

test("no write reaches a forge while its switch is off", async () => {
  expect(await tryWrites({ publish: "off", merge: "off" })).toEqual({
    codes: ["publish_off", "publish_off", "publish_off", "merge_off"],
    requests: [],
  });
});

test("no write reaches a forge during a pause", async () => {
  const pause = (project, call) => call("pause", {}).then(() => project);
  expect(await tryWrites({}, pause)).toEqual({ codes: Array(4).fill("paused"), requests: [] });
});

test("no write reaches a forge once the lease is lost", async () => {
  async function loseLease(project) {
    const lease = await acquireLease(project.store.db, "t-1", "someone", 60_000);
    await revokeLease(project.store.db, "t-1");
    return underLease(project, { id: "hearsay", roles: ["releaser"] }, lease);
  }
  expect(await tryWrites({}, loseLease)).toEqual({ codes: Array(4).fill("lease_lost"), requests: [] });
});

test("where merging is off, the target does not move for a merge", async () => {
  const { dir, session } = testProject({ autonomy: { merge: "off" } });
  const start = git(dir, "rev-parse", "main");
  git(dir, "switch", "--quiet", "--create", "side");
  const change = commit(dir, { "a.txt": "a" });
  await expect(advanceTarget(await session().project(), "merge", start, change)).rejects.toMatchObject({
    code: "merge_off",
  });
  expect(git(dir, "rev-parse", "main")).toBe(start);
});

test("where merging is off, a person can still roll back a fix that they merged", async () => {
  const { dir, task, task_id, call, run } = await approvedTask({
    config: { autonomy: { work: "auto", merge: "off" } },
  });
  commit(dir, FIX, `By hand\n\nHearsay-Task: ${task_id}`);
  await run();
  expect((await task()).landed).toBe(git(dir, "rev-parse", "main"));
  expect((await call("task rollback", { task_id })).status).toBe("triaged");
});
