import { expect, test } from "vitest";
import { EXPORT, groupingProject, SOUND, said, THEME } from "./project.ts";

async function threeProblems() {
  const project = await groupingProject();
  await project.add(said("1", THEME), said("2", EXPORT), said("3", SOUND), said("4", THEME));
  const ids = await Promise.all(["1", "2", "3"].map(async (id) => (await project.cluster(id)).cluster_id));
  return { ...project, ids };
}

test("undo walks back one command at a time, and restores ids and statuses", async () => {
  const { call, groups, cluster, ids } = await threeProblems();
  const [cluster_id, ...others] = ids;
  await call("triage", { cluster_id: others[0], decision: "defer", reason: "Later" });
  await call("cluster merge", { cluster_id, others });
  await call("cluster split", { cluster_id, signal_ids: ["s-2", "s-4"] });
  expect(await groups()).toEqual(["1 3", "2", "4"]);

  expect(await call("cluster undo", { cluster_id })).toMatchObject({ undone: "split" });
  expect(await groups()).toEqual(["1 2 3 4"]);
  expect(await call("cluster undo", { cluster_id })).toEqual({ cluster_id, undone: "merge", others });
  expect(await groups()).toEqual(["1 4", "2", "3"]);
  expect(await cluster("2")).toMatchObject({ cluster_id: others[0], status: "deferred", reports: 1 });
  await expect(call("cluster undo", { cluster_id })).rejects.toMatchObject({ code: "nothing_to_undo" });
});

test("a split whose part was merged elsewhere waits until that is undone", async () => {
  const { call, groups, ids } = await threeProblems();
  const [cluster_id, other] = ids;
  const { created } = await call("cluster split", { cluster_id, signal_ids: ["s-4"] });
  await call("cluster merge", { cluster_id: other, others: [created] });
  await expect(call("cluster undo", { cluster_id })).rejects.toMatchObject({ code: "changed_since" });
  await call("cluster undo", { cluster_id: created });
  await call("cluster undo", { cluster_id });
  expect(await groups()).toEqual(["1 4", "2", "3"]);
});
