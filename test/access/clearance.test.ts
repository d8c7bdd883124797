import { expect, test } from "vitest";
import { HearsayError } from "../../src/core/errors.ts";
import type { Visibility } from "../../src/core/records/signal.ts";
import type { Actor } from "../../src/core/roles.ts";
import { type OperationName, perform, remoteOperations } from "../../src/operations/index.ts";
import { inputsOfReads, type Planted } from "./expected.ts";
import { MARKERS, plantedProject } from "./planted.ts";

const bearer = (clearance: Visibility): Actor => ({ id: "token:test", roles: ["owner"], clearance });
const HIDDEN = { public: Object.values(MARKERS), internal: [MARKERS.private, MARKERS.security] };

function caller({ session }: Planted, clearance: Visibility) {
  const view = session().as(bearer(clearance), { remote: true });
  return (name: OperationName, input: object) =>
    perform(view, name, input as never).catch((error: unknown) => {
      if (!(error instanceof HearsayError) || error.kind === "broken") throw error;
      return { error: { kind: error.kind, message: error.message, hint: error.hint } };
    });
}

test("a caller neither reads nor changes what is narrower than its clearance", async () => {
  const planted = await plantedProject();
  const reads = await inputsOfReads(planted);
  const offered = remoteOperations().filter(({ reads }) => reads);
  expect(Object.keys(reads).sort(), "each remote read needs inputs in expected.ts").toEqual(
    offered.map(({ name }) => name).sort(),
  );

  const leaks = async (clearance: Visibility, words: string[]) => {
    const ask = caller(planted, clearance);
    const leaking = new Set<string>();
    for (const { name } of offered) {
      expect(reads[name], name).not.toEqual([]);
      for (const input of reads[name] ?? []) {
        const answer = JSON.stringify(await ask(name, input)).toLowerCase();
        if (words.some((word) => answer.includes(word))) leaking.add(name);
      }
    }
    return [...leaking];
  };
  expect(await leaks("public", HIDDEN.public)).toEqual([]);
  expect(await leaks("internal", HIDDEN.internal)).toEqual([]);
  // The markers are there to be found.
  const holders = ["inbox", "digest", "cluster show", "signal show", "proposal show", "task show", "outbox show"];
  expect(await leaks("private", HIDDEN.public)).toEqual(expect.arrayContaining([...holders, "case show"]));
  expect(await leaks("internal", [MARKERS.internal])).toEqual(expect.arrayContaining(["cluster show", "outbox list"]));

  await expectHonestLists(planted);
  await expectActsRefused(planted);
});

async function expectHonestLists(planted: Planted) {
  const { call, problems, signal } = planted;
  const outsider = bearer("public");
  const ids = async (input: object) =>
    (await call("cluster list", input, outsider)).map(({ cluster_id }) => cluster_id);
  expect(new Set(Object.values(problems)).size).toBe(Object.keys(problems).length);
  const all = await ids({});
  expect(all.toSorted()).toEqual([problems.mixed, problems.open, problems.left, problems.fresh].sort());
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
    ["run", { once: true }, "forbidden"],
  ];
  for (const [name, input, kind] of attempts) expect(await ask(name, input), name).toMatchObject({ error: { kind } });
  const bulk = await ask("cluster decide", { cluster_ids: [problems.hole, problems.left], ...decision });
  expect(bulk).toMatchObject({ decided: 0, results: [{ title: null }, { error: { code: "not_cleared" } }] });
  expect(await everything()).toEqual(before);

  expect(await ask("outbox approve", { all: true })).toMatchObject([{ cluster_id: problems.open }]);
  const labelled = await ask("signal label", { signal_id: (await signal("9")).signal_id, kind: "question" });
  expect(labelled).toMatchObject({ kind: "question" });
  expect(JSON.stringify(labelled)).not.toContain((await signal("3")).signal_id);
  expect(await ask("cluster decide", { filter: "since:8w", ...decision })).toMatchObject({
    results: [{ cluster_id: problems.fresh, status: "rejected" }],
  });
}
