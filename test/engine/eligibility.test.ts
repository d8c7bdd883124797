import { expect, test } from "vitest";
import { TASK_ACTIONS } from "../../src/domain/tasks/eligibility.ts";
import { acceptedTask, approvedTask, verifiedTask } from "../support/loop.ts";

const REQUESTS = {
  start: ["task start", {}],
  approve: ["task review", { verdict: "approve" }],
  request_changes: ["task review", { verdict: "request_changes", finding: ["Too broad"] }],
  publish: ["task publish", {}],
  merge: ["task merge", {}],
  prove: ["task prove", {}],
  waive: ["task waive", { gate: "not_red", reason: "By hand" }],
  release: ["task release", { tag: "v9" }],
  attest: ["task attest", { reason: "By hand" }],
  rollback: ["task rollback", {}],
  cancel: ["task cancel", { reason: "Not needed" }],
};

test.each([
  ["accepted", () => acceptedTask({ config: { autonomy: { work: "ask" } } }), ["start", "cancel"]],
  ["accepted, with work off", () => acceptedTask({ config: { autonomy: { work: "off" } } }), ["cancel"]],
  ["approved", () => approvedTask(), ["request_changes", "merge", "cancel"]],
  [
    "approved, with merge off",
    () => approvedTask({ config: { autonomy: { work: "auto", merge: "off" } } }),
    ["request_changes", "cancel"],
  ],
  ["verified", () => verifiedTask(), []],
])("a task that is %s refuses every action that it does not offer", async (_, build, offered) => {
  const { task, task_id, call } = await build();
  const before = await task();
  expect(before.actions.map(({ name }) => name)).toEqual(offered);
  for (const action of TASK_ACTIONS.filter((name) => !offered.includes(name))) {
    const [operation, input] = REQUESTS[action];
    await expect(call(operation, { task_id, ...input }), action).rejects.toMatchObject({
      kind: expect.stringMatching(/^(refused|invalid)$/),
    });
  }
  expect(await task()).toEqual(before);
});
