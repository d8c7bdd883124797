import { expect, test } from "vitest";
import { cli } from "../support/cli.ts";
import { EXPORT, groupingProject, SOUND, said, THEME } from "./project.ts";

test("a dry run meets the real refusals and changes nothing; one refusal does not stop the rest", async () => {
  const { add, call, cluster, openTask, dir } = await groupingProject();
  await add(said("1", THEME), said("2", EXPORT));
  await openTask("1");
  const [busy, free] = [(await cluster("1")).cluster_id, (await cluster("2")).cluster_id];
  const request = { cluster_ids: [busy, "c-none", free, free], decision: "investigate", reason: "No steps" } as const;
  const before = await cluster("2");
  const preview = await call("cluster decide", { ...request, dry_run: true });
  expect(preview.results).toMatchObject([
    { status: "accepted", error: { code: "illegal_move" } },
    { error: { code: "not_found" } },
    { status: "needs_evidence", error: null },
  ]);
  expect(await cluster("2")).toEqual(before);
  expect(await call("outbox list", {})).toEqual([]);

  const flags = ["--decision", "investigate", "--reason", "No steps", "--json"];
  const done = await cli(dir, "cluster", "decide", ...request.cluster_ids, ...flags);
  expect(done.status).toBe(4);
  expect(done.json()).toEqual({ ...preview, dry_run: false });
  expect((await cluster("2")).decisions).toHaveLength(1);
});

test("a filter reaches only what the inbox would show, and is never empty", async () => {
  const { add, call, openTask } = await groupingProject();
  await add(said("1", THEME), said("2", EXPORT), said("3", SOUND, { kind: "question" }));
  await openTask("1");
  const close = { decision: "close", as: "obsolete", reason: "Old" } as const;
  expect(await call("cluster decide", { ...close, filter: "kind:bug" })).toMatchObject({
    results: [{ title: EXPORT, status: "closed" }],
  });
  for (const choice of [{}, { filter: '""' }, { filter: "kind:bug", cluster_ids: ["c-1234"] }])
    await expect(call("cluster decide", { ...close, ...choice })).rejects.toMatchObject({ code: "invalid_input" });
  const worker = { id: "agent:worker", roles: ["worker"] } as const;
  await expect(call("cluster decide", { ...close, filter: "sound" }, worker)).rejects.toMatchObject({
    code: "forbidden",
  });
});
