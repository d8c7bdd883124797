import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { presentOutlook } from "../../src/cli/views/task.ts";
import { realProver } from "../../src/verify/proof/prover.ts";
import { acceptedTask, FIX, FIXED, type LoopOptions, person, TEST_ONLY } from "../support/loop.ts";
import { commit, git, write } from "../support/repository.ts";

const DAY = 86_400_000;
const [ana, ben] = [person("worker@example.com"), person("reviewer@example.com")];

async function claimed(options: LoopOptions = {}) {
  const loop = await acceptedTask({ worker: null, reviewer: null, ...options });
  const { workspace } = await loop.call("task claim", { task_id: loop.task_id }, ana);
  return {
    ...loop,
    workspace: String(workspace),
    submit: () => loop.call("task submit", { task_id: loop.task_id }, ana),
  };
}

test("a person claims, is refused, mends the patch in place, and someone else approves it", async () => {
  const { call, task_id, workspace, submit, dir } = await claimed();
  write(workspace, TEST_ONLY);
  expect(await submit()).toMatchObject({ status: "implementing", proof: { verdict: "fail" } });
  write(workspace, FIX);
  const { head, status } = await submit();
  expect(status).toBe("review_pending");
  expect(git(dir, "status", "--porcelain")).toBe("");

  const approve = { task_id, verdict: "approve" } as const;
  await expect(call("task review", approve, ana)).rejects.toMatchObject({ code: "self_review" });
  await expect(call("task review", { ...approve, head: "0000000" }, ben)).rejects.toMatchObject({
    code: "head_changed",
  });
  expect(presentOutlook(await call("task show", { task_id }))).toContain(`Someone other than ${ana.id}`);
  const waived = await call("task waive", { task_id, gate: "self_review", reason: "Nobody else is here" });
  expect(presentOutlook(waived)).toContain(`${ana.id} may review it`);
  expect((await call("task review", approve, ben)).approval).toMatchObject({ head, by: ben.id });
  await expect(call("task merge", { task_id }, ben)).rejects.toMatchObject({ code: "forbidden" });
});

test("a claimed task has one holder, who can renew the claim or give it back", async () => {
  const { call, task_id, clock, run, workspace } = await claimed();
  await expect(call("task claim", { task_id }, ben)).rejects.toMatchObject({ code: "lease_held" });
  await expect(call("task submit", { task_id }, ben)).rejects.toMatchObject({ code: "not_claimed" });
  clock.jump(DAY * 0.9);
  await call("task claim", { task_id }, ana);
  clock.jump(DAY * 0.9);
  expect((await run()).running).toMatchObject([{ claimed_by: ana.id }]);

  expect((await call("task unclaim", { task_id }, ana)).status).toBe("accepted");
  expect((await call("task claim", { task_id }, ben)).workspace).not.toBe(workspace);
  expect(existsSync(workspace)).toBe(true);
});

test("a stale holder's patch is refused, and their files are kept for a new claim", async () => {
  const { call, task_id, clock, run, workspace, submit, task } = await claimed();
  write(workspace, FIX);
  clock.jump(2 * DAY);
  await expect(submit()).rejects.toMatchObject({ code: "lease_lost" });
  await run();
  expect(await task()).toMatchObject({ status: "accepted", head: null });
  expect((await call("task claim", { task_id }, ana)).workspace).toBe(workspace);
});

test("a workspace inside the project is refused", async () => {
  const { call, task_id, dir } = await acceptedTask();
  await expect(call("task claim", { task_id, dir: join(dir, "fix") })).rejects.toMatchObject({ code: "bad_workspace" });
});

test("a waived fix is never shown as proven or verified, and its reply only asks", async () => {
  const { call, task_id, workspace, submit, run, task, merge, dir, states } = await claimed({ prover: realProver });
  write(workspace, { "src/slug.js": FIXED });
  const [{ code: gate }] = (await submit()).proof?.reasons ?? [];
  await expect(call("task waive", { task_id, gate, reason: "Mine" }, ana)).rejects.toMatchObject({ code: "forbidden" });
  await expect(call("task waive", { task_id, gate: "all", reason: "?" })).rejects.toMatchObject({
    code: "unknown_gate",
  });
  await call("task waive", { task_id, gate, reason: "No test can show it" });
  await run();
  expect(await task()).toMatchObject({ status: "review_pending", proof: { verdict: "fail" }, waivers: [{ gate }] });

  await call("task review", { task_id, verdict: "approve" }, ben);
  await merge();
  git(dir, "tag", "v2");
  await run();
  expect((await task()).status).toBe("released");
  await call("task attest", { task_id, reason: "Tried it" });
  expect((await call("outbox list", {}))[0].body).toMatch(/v2 .*should fix/);
  expect(await states()).not.toContain("verified");
});

test("a rejected patch cannot be proven back in, and a conflict leads to a new workspace", async () => {
  const { call, task_id, workspace, submit, dir } = await claimed();
  write(workspace, FIX);
  await submit();
  await call("task review", { task_id, verdict: "request_changes", finding: ["Say so in the README"] }, ben);
  await expect(call("task prove", { task_id }, ana)).rejects.toMatchObject({ code: "changes_requested" });

  write(workspace, { "README.md": "Mine\n" });
  await submit();
  commit(dir, { "README.md": "Theirs\n" });
  await expect(call("task review", { task_id, verdict: "approve" }, ben)).rejects.toThrow(/conflicts/);
  await expect(submit()).rejects.toMatchObject({ code: "stale_workspace" });
  expect((await call("task claim", { task_id }, ana)).workspace).not.toBe(workspace);
});
