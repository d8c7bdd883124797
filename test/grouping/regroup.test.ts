import { expect, test } from "vitest";
import { EXPORT, groupingProject, SOUND, said, THEME } from "./project.ts";

async function threeProblems() {
  const project = await groupingProject();
  await project.add(said("1", THEME), said("2", EXPORT), said("3", SOUND), said("4", THEME));
  const [a, b, c] = await Promise.all(["1", "2", "3"].map(async (id) => (await project.cluster(id)).cluster_id));
  return { ...project, a, b, c };
}

test("a merge is recorded, old ids resolve, and a split restores id and status", async () => {
  const { call, cluster, a, b } = await threeProblems();
  await call("cluster close", { cluster_id: b, as: "duplicate", reason: "Seen before" });
  await call("cluster merge", { cluster_id: a, others: [b], reason: "One cause" });
  expect(await call("cluster show", { cluster_id: b })).toMatchObject({
    cluster_id: a,
    reports: 3,
    regroupings: [{ action: "merge", from_cluster: b, reason: "One cause", actor: expect.stringContaining("@") }],
  });
  expect(await call("cluster split", { cluster_id: a, signal_ids: ["s-2"] })).toMatchObject({
    restored: [b],
    created: null,
  });
  expect(await cluster("2")).toMatchObject({ cluster_id: b, status: "closed", reports: 1 });
  expect((await cluster("1")).reports).toBe(2);
});

test("a merge inside a merge can be undone by itself", async () => {
  const { call, groups, a, b, c } = await threeProblems();
  await call("cluster merge", { cluster_id: b, others: [c] });
  await call("cluster merge", { cluster_id: a, others: [b] });
  expect((await call("cluster split", { cluster_id: a, signal_ids: ["s-3"] })).restored).toEqual([c]);
  expect((await call("cluster split", { cluster_id: a, signal_ids: ["s-2"] })).restored).toEqual([b]);
  expect(await groups()).toEqual(["1 4", "2", "3"]);
});

test("a split sticks through an edit, and bad ones are refused", async () => {
  const { call, edit, groups, a } = await threeProblems();
  const split = (...signal_ids: string[]) => call("cluster split", { cluster_id: a, signal_ids });
  await expect(split("s-1", "s-4")).rejects.toMatchObject({ code: "nothing_left" });
  await expect(split("s-2")).rejects.toMatchObject({ code: "not_in_cluster" });
  await split("s-4");
  await edit("4", { verbatim_excerpt: `${THEME}!` });
  expect(await groups()).toEqual(["1", "2", "3", "4"]);
});

test("the cluster with an open task survives, and two of them do not merge", async () => {
  const { call, openTask, a, b, c } = await threeProblems();
  await openTask("2");
  await openTask("3");
  const merge = (cluster_id: string, ...others: string[]) => call("cluster merge", { cluster_id, others });
  await expect(merge(a, b, c)).rejects.toMatchObject({ code: "open_tasks" });
  expect(await merge(a, b)).toMatchObject({ cluster_id: b, merged: [a] });
  await expect(merge(a, b)).rejects.toMatchObject({ code: "same_cluster" });
});

test("closing a problem with an open task takes its decision's owner", async () => {
  const { call, openTask, a } = await threeProblems();
  await openTask("1", "ann");
  const close = (id: string) =>
    call("cluster close", { cluster_id: a, as: "obsolete", reason: "Removed" }, { id, roles: ["triager"] });
  const reopen = () => call("cluster reopen", { cluster_id: a, reason: "Back" });
  await expect(reopen()).rejects.toMatchObject({ code: "illegal_move" });
  await expect(close("bo")).rejects.toMatchObject({ code: "forbidden" });
  expect((await close("ann")).status).toBe("closed");
  expect((await reopen()).status).toBe("reopened");
});
