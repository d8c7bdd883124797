import { expect, test, vi } from "vitest";
import { HearsayError } from "../../src/core/errors.ts";
import type { Visibility } from "../../src/core/records/signal.ts";
import type { Actor } from "../../src/core/roles.ts";
import { type OperationName, perform } from "../../src/operations/index.ts";
import { clearedStore } from "../../src/store/clearance/index.ts";
import { REPORT, verifiedTask } from "../support/loop.ts";
import { testProject } from "../support/project.ts";
import { COLUMNS } from "./columns.ts";
import type { Planted } from "./expected.ts";
import { type Answer, expectNoLeaks, HIDDEN, listLeaks } from "./leaks.ts";
import { allRows, listUnclassified } from "./markers.ts";
import { MARKERS, plantedProject } from "./planted.ts";

const bearer = (clearance: Visibility): Actor => ({ id: "token:test", roles: ["owner"], clearance });
function caller({ session }: Planted, clearance: Visibility) {
  const view = session().as(bearer(clearance), { remote: true });
  return (name: OperationName, input: object) =>
    perform(view, name, input as never).catch((error: unknown) => {
      if (!(error instanceof HearsayError) || error.kind === "broken") throw error;
      return { error: { kind: error.kind, message: error.message, hint: error.hint } };
    });
}

test("every text column of the store is classified in columns.ts", async () => {
  expect(await listUnclassified((await testProject().session().project()).store.db)).toEqual([]);
});

test("a caller neither reads nor changes what is narrower than its clearance", async () => {
  const planted = await plantedProject();
  await expectNoLeaks(planted, async (clearance, reads) => {
    const ask = caller(planted, clearance);
    const answers: Answer[] = [];
    for (const { name, inputs } of reads)
      for (const input of inputs) answers.push({ read: name, input, text: JSON.stringify(await ask(name, input)) });
    return answers;
  });

  // A read that is added tomorrow gets these rows.
  const { store } = await planted.session().project();
  for (const clearance of ["public", "internal"] as const) {
    const { db } = await clearedStore(store, clearance);
    for (const table of Object.keys(COLUMNS)) {
      const text = JSON.stringify(await allRows(db, table));
      expect(listLeaks([{ read: table, input: {}, text }], HIDDEN[clearance])).toEqual([]);
    }
  }

  await expectHonestLists(planted);
  await expectActsRefused(planted);
});

test("a clearance works again after a connection has failed", async () => {
  const { store } = await testProject().session().project();
  const introspection = vi.spyOn(store.db, "introspection", "get");
  introspection.mockReturnValueOnce({ getTables: () => Promise.reject(new Error("connection lost")) } as never);
  await expect(clearedStore(store, "public")).rejects.toThrow("connection lost");
  expect(await allRows((await clearedStore(store, "public")).db, "signals")).toEqual([]);
});

test("reopening takes in only the reports that the caller may see, and no report names a hidden problem", async () => {
  const report = { ...REPORT, visibility: "public" };
  const { call, importRows, cluster_id, session } = await verifiedTask({ reports: [report] });
  const again = { author: "user-b", source: "mail", created_at: "2026-10-21T09:00:00Z" };
  await importRows([{ ...report, ...again, visibility: "private" }]);
  const [{ cluster_id: recurrence, why }] = await call("inbox", {});
  expect(why).toContain("may be back");
  expect(await call("cluster reopen", { cluster_id, reason: "Back" }, bearer("public"))).toMatchObject({ reports: 1 });
  expect(await call("cluster show", { cluster_id: recurrence })).toMatchObject({
    cluster_id: recurrence,
    status: "clustered",
  });

  const { db } = (await session().project()).store;
  await db
    .updateTable("signals")
    .set({ cluster_reason: `Like ${recurrence}, which was already closed` })
    .execute();
  expect(await call("signal list", {}, bearer("public"))).toMatchObject([{ cluster_reason: null }]);
});

async function expectHonestLists(planted: Planted) {
  const { call, problems, signal } = planted;
  const outsider = bearer("public");
  const ids = async (input: object) =>
    (await call("cluster list", input, outsider)).map(({ cluster_id }) => cluster_id);
  expect(new Set(Object.values(problems)).size).toBe(Object.keys(problems).length);
  const all = await ids({});
  expect(all.toSorted()).toEqual(
    [problems.mixed, problems.open, problems.left, problems.edited, problems.fresh].sort(),
  );
  expect([...(await ids({ limit: 3 })), ...(await ids({ limit: 3, offset: 3 }))]).toEqual(all);
  for (const word of HIDDEN.public)
    for (const query of [word, `author:${word}-1`, `label:${word}`, `os:${word}OS`])
      expect(await ids({ query }), query).toEqual([]);
  expect(await ids({ query: `-${MARKERS.private}` })).toEqual(all);

  expect(await call("cluster show", { cluster_id: problems.mixed }, outsider)).toMatchObject({
    title: "Notebook sync never ends",
    status: "accepted",
    signals: [{ source_id: "2", similar: [] }],
    decisions: [],
    task_id: null,
  });
  expect((await call("signal show", { signal_id: (await signal("2")).signal_id })).similar).not.toEqual([]);
  const open = await call("cluster show", { cluster_id: problems.open }, outsider);
  expect(open.decisions).toMatchObject([{ reason: "plain" }]);
}

async function expectActsRefused(planted: Planted) {
  const { call, problems, signal, session } = planted;
  const ask = caller(planted, "public");
  const { db } = (await session().project()).store;
  const everything = async () => [
    await call("cluster list", {}),
    await call("outbox list", {}),
    await call("task list", {}),
  ];
  const before = await everything();
  const drafts = await call("outbox list", {});
  const hidden = drafts.filter(({ cluster_id }) => cluster_id !== problems.open);
  const decision = { decision: "reject", reason: "No" };
  const [task] = await call("task list", {});
  const attempts: Array<[OperationName, object, string]> = [
    ["triage", { cluster_id: problems.hole, ...decision }, "not_found"],
    ["triage", { cluster_id: problems.left, ...decision }, "forbidden"],
    ["cluster close", { cluster_id: problems.mixed, as: "obsolete", reason: "No" }, "forbidden"],
    ["cluster merge", { cluster_id: problems.open, others: [problems.inside] }, "not_found"],
    ["cluster undo", { cluster_id: problems.left }, "forbidden"],
    ["signal label", { signal_id: (await signal("6")).signal_id, relevance: "irrelevant" }, "not_found"],
    ["signal forget", { author: "plain-2" }, "forbidden"],
    ["task cancel", { task_id: task?.task_id, reason: "No" }, "not_found"],
    ["task claim", { task_id: problems.mixed }, "not_found"],
    [
      "proposal dismiss",
      await db
        .selectFrom("proposals")
        .select("proposal_id")
        .where("cluster_id", "=", problems.hole)
        .executeTakeFirstOrThrow(),
      "not_found",
    ],
    ["outbox edit", { outbox_id: hidden[0]?.outbox_id, body: "Hello" }, "not_found"],
    ["outbox approve", { outbox_ids: hidden.map(({ outbox_id }) => outbox_id) }, "not_found"],
    ["triage", { cluster_id: problems.edited, ...decision }, "forbidden"],
    ["lesson add", { finding: planted.finding, rule: "Own words" }, "not_found"],
    ["lesson apply", { ids: [planted.lessonProposal] }, "not_found"],
    ["lesson dismiss", { ids: [planted.lessonProposal] }, "not_found"],
    ["run", { once: true }, "forbidden"],
  ];
  for (const [name, input, kind] of attempts) expect(await ask(name, input), name).toMatchObject({ error: { kind } });
  const bulk = await ask("cluster decide", { cluster_ids: [problems.hole, problems.left], ...decision });
  expect(bulk).toMatchObject({ decided: 0, results: [{ title: null }, { error: { code: "not_cleared" } }] });
  expect(await everything()).toEqual(before);

  expect(await ask("outbox approve", { all: true })).toMatchObject([{ cluster_id: problems.open }]);
  expect(await ask("lesson apply", { all: true })).toMatchObject({ applied: [{ lesson_id: "name-units" }] });
  const labelled = await ask("signal label", { signal_id: (await signal("9")).signal_id, kind: "question" });
  expect(labelled).toMatchObject({ kind: "question" });
  expect(JSON.stringify(labelled)).not.toContain((await signal("3")).signal_id);
  expect(await ask("cluster decide", { filter: "since:8w", ...decision })).toMatchObject({
    results: [{ cluster_id: problems.fresh, status: "rejected" }],
  });
}
