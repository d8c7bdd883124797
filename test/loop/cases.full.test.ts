import { expect, test } from "vitest";
import { caseFile } from "../support/cases.ts";
import { approvedTask, FIX, offers, person } from "../support/loop.ts";
import { commit, git } from "../support/repository.ts";

const files = { ...caseFile("state"), "state.txt": "done" };
const BREAKS_CASE = offers({ ...FIX, "state.txt": "stuck" });

test("with no admitted case, the plan is recorded as not run", async () => {
  const { task } = await approvedTask({ files: caseFile("state", { status: "draft" }) });
  expect((await task()).proof?.checks.at(-1)).toMatchObject({ name: "matching cases", result: "not_run" });
});

test("matching cases run before review and again in the release", async () => {
  const { task, calls, merge, dir, run } = await approvedTask({ files, worker: [BREAKS_CASE, offers(FIX)] });
  expect(calls("worker")[1].prompt).toMatch(/case_failed.*state.*stuck/s);
  expect(calls("reviewer")).toHaveLength(1);
  expect((await task()).proof?.plan).toMatchObject({
    verdict: "pass",
    cases: [{ chosen_because: "it covers src/slug.js" }],
  });

  await merge();
  commit(dir, { "state.txt": "stuck" });
  git(dir, "tag", "v1");
  await run();
  expect(await task()).toMatchObject({
    status: "rollback_required",
    verifications: [{ judgement: { plan: { verdict: "fail" } } }],
  });
});

test("in report mode a failing case is shown, and stops nothing", async () => {
  const config = { checks: { test: { runner: "node" }, cases: { mode: "report" } } };
  const { task } = await approvedTask({ files, config, worker: [BREAKS_CASE] });
  expect(await task()).toMatchObject({ status: "release_ready", proof: { plan: { verdict: "fail", mode: "report" } } });
});

test("a partial plan waits for an owner's waiver, and is never shown as a pass", async () => {
  const { task, call, task_id, run, merge, dir } = await approvedTask({
    files: { ...files, ...caseFile("minor", { priority: "P3", status: "blocked" }) },
  });
  expect(await task()).toMatchObject({ status: "implementing", attempts: [{ status: "blocked" }] });
  const waiver = { task_id, gate: "plan_partial", reason: "Its service is down" };
  await expect(call("task waive", waiver, person("other"))).rejects.toMatchObject({ code: "forbidden" });
  await call("task waive", waiver);
  await run();
  await merge();
  git(dir, "tag", "v1");
  await run();
  const { proof, history } = await task();
  expect([proof?.verdict, proof?.plan?.verdict]).toEqual(["blocked", "partial"]);
  expect(history.find(({ to }) => to === "verified")?.reason).toContain("plan_partial waived");
});
