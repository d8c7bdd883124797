import { expect, test } from "vitest";
import { acceptedTask, person, REPORT, reportedProblem } from "../support/loop.ts";

const DAY = 86_400_000;

test.each([
  ["investigate", "needs_evidence"],
  ["defer", "deferred"],
  ["reject", "rejected"],
  ["escalate", "escalated"],
] as const)("%s leads to %s and leaves the inbox", async (decision, status) => {
  const { call, cluster_id, states } = await reportedProblem();
  const result = await call("triage", { cluster_id, decision, reason: "Because" });
  expect(result).toMatchObject({ status, task_id: null, decided_by: "maintainer@example.com" });
  expect(await states()).toEqual(["triaged", status]);
  expect(await call("inbox", {})).toEqual([]);
  expect((await call("signal list", {}))[0].status).toBe(status);
});

test("a decision keeps statements, reproduced behaviour and inferences apart", async () => {
  const { accept, call } = await reportedProblem();
  const { assessment, contract } = await accept({
    reproduced: ["a b c gives a-b c"],
    inference: ["replace, not replaceAll"],
  });
  const [{ signal_id }] = await call("signal list", {});
  expect(assessment).toMatchObject({
    statements: [{ signal_id, revision: 1 }],
    reproduced_behaviour: ["a b c gives a-b c"],
    inferences: ["replace, not replaceAll"],
    impact: "unknown",
    bug: { reproduction: "reproduced" },
    feature: null,
  });
  expect(contract).toMatchObject({ kind: "bug", acceptance: ["No link has a space"], budget: { attempts: 3 } });
});

test("accepting needs an acceptance case, and changes nothing without one", async () => {
  const { accept, states } = await reportedProblem();
  await expect(accept({ acceptance: [] })).rejects.toMatchObject({ kind: "invalid", code: "acceptance_missing" });
  expect(await states()).toEqual([]);
});

test("deciding on an accepted problem names its state and the moves allowed", async () => {
  const { accept } = await acceptedTask();
  await expect(accept()).rejects.toMatchObject({
    code: "illegal_move",
    message: expect.stringMatching(/is accepted.*claimed/),
  });
});

test("only its owner, or an owner of the project, reverses an accepted decision", async () => {
  const { call, task_id } = await acceptedTask();
  await expect(call("task cancel", { task_id, reason: "No" }, person("other"))).rejects.toMatchObject({
    code: "forbidden",
  });
  expect(await call("task cancel", { task_id, reason: "No" })).toMatchObject({ status: "triaged" });
});

test("a deferred problem returns on its date, in the project's time zone", async () => {
  const { call, cluster_id, run, states, clock } = await reportedProblem({
    config: { project: { timezone: "Asia/Taipei" } },
  });
  await call("triage", { cluster_id, decision: "defer", reason: "Later", review_on: "2026-10-21" });
  await run();
  expect((await states()).at(-1)).toBe("deferred");
  clock.jump(DAY / 3);
  await run();
  expect((await states()).at(-1)).toBe("triaged");
});

test("investigate drafts a question, and the reporter's answer brings the problem back", async () => {
  const { call, cluster_id, run, states, importRows, calls } = await reportedProblem();
  await call("triage", { cluster_id, decision: "investigate", reason: "No version", question: "Which version?" });
  await run();
  expect(await call("outbox list", {})).toMatchObject([
    { kind: "question", status: "waiting", body: "Which version?" },
  ]);

  await importRows([{ ...REPORT, body: `${REPORT.body} Version 2.1.` }]);
  await run();
  expect((await states()).at(-1)).toBe("triaged");
  expect(await call("outbox list", {})).toMatchObject([{ status: "cancelled" }]);
  expect(calls("sender")).toEqual([]);
});
