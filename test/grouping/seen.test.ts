import { expect, test } from "vitest";
import type { Actor } from "../../src/core/roles.ts";
import { EXPORT, groupingProject, said, THEME } from "./project.ts";

const FIRST: Actor = { id: "first@example.com", roles: ["triager"] };

async function twoProblems() {
  const project = await groupingProject();
  await project.add(said("1", THEME), said("2", EXPORT));
  return { ...project, theme: await project.cluster("1"), other: await project.cluster("2") };
}

test("of two decisions made on the same state, the second is told who decided what", async () => {
  const { call, cluster, theme } = await twoProblems();
  const request = { cluster_id: theme.cluster_id, reason: "Rare", seen: theme.state_tag };
  await call("triage", { ...request, decision: "defer" }, FIRST);
  const told = { kind: "refused", code: "changed_meanwhile", message: expect.stringMatching(/first@.* to defer/) };
  await expect(call("triage", { ...request, decision: "reject" })).rejects.toMatchObject(told);
  await expect(call("cluster close", { ...request, as: "obsolete" })).rejects.toMatchObject(told);

  const deferred = await cluster("1");
  expect(deferred.decisions).toHaveLength(1);
  await call("triage", { ...request, decision: "defer", seen: deferred.state_tag }, FIRST);
  await expect(call("triage", { ...request, decision: "reject", seen: deferred.state_tag })).rejects.toMatchObject(
    told,
  );
  expect(await call("triage", { ...request, decision: "reject", seen: undefined })).toMatchObject({
    status: "rejected",
  });
});

test("a bulk decision refuses only the problems that moved, and a new report is no move", async () => {
  const { add, call, cluster, theme, other } = await twoProblems();
  await call("triage", { cluster_id: other.cluster_id, decision: "defer", reason: "Rare" }, FIRST);
  await add(said("3", THEME));
  expect((await cluster("1")).reports).toBe(2);
  const { results } = await call("cluster decide", {
    cluster_ids: [theme.cluster_id, other.cluster_id],
    seen: [theme.state_tag, other.state_tag],
    decision: "reject",
    reason: "Out of scope",
  });
  expect(results).toMatchObject([{ status: "rejected" }, { status: "deferred", error: { code: "changed_meanwhile" } }]);
});

test("a decision does not follow its problem into a merge, nor pass with another problem's tag", async () => {
  const { call, theme, other } = await twoProblems();
  const request = { cluster_id: theme.cluster_id, decision: "reject", reason: "No" } as const;
  await expect(call("triage", { ...request, seen: other.state_tag })).rejects.toMatchObject({ kind: "invalid" });
  await expect(call("triage", { ...request, seen: "deferred" })).rejects.toThrow(/seen/);
  await call("cluster merge", { cluster_id: other.cluster_id, others: [theme.cluster_id] }, FIRST);
  await expect(call("triage", { ...request, seen: theme.state_tag })).rejects.toThrow(/first@.* merged this problem/);
});

test("a page of a problem's signals leaves its counts whole, and --all reaches decided problems", async () => {
  const { add, call, cluster, theme } = await twoProblems();
  await add(said("3", THEME), said("4", THEME));
  const whole = await cluster("1");
  const page = await call("cluster show", { cluster_id: theme.cluster_id, offset: 1, limit: 1 });
  expect(page).toEqual({ ...whole, signals: whole.signals.slice(1, 2) });
  await call("triage", { cluster_id: theme.cluster_id, decision: "defer", reason: "Rare" });
  expect(await call("inbox", {})).toHaveLength(1);
  expect(await call("inbox", { all: true })).toMatchObject([{ status: "clustered" }, { status: "deferred" }]);
});
