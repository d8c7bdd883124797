import fc from "fast-check";
import { expect, test } from "vitest";
import { createKeywordReader } from "../../src/domain/reports/keywords.ts";
import { groupingStep, groupPending } from "../../src/stages/grouping/group.ts";
import { readTerms } from "../../src/stages/grouping/terms.ts";
import { cosine, weighedVector } from "../../src/stages/grouping/vector.ts";
import { EXPORT, groupingProject, SOUND, said, THEME } from "./project.ts";

const HISTORICAL = { historical: true, source_state: "closed" } as const;
const LATER = { created_at: "2026-10-21T09:00:00.000Z" };

test("stores earlier matches with reasons, through stems and identifiers", async () => {
  const { add, signal } = await groupingProject();
  await add(said("1", "parseConfig crashed"), said("2", SOUND), said("3", "Crashes when parsing a config"));
  expect((await signal("1")).similar).toEqual([]);
  expect((await signal("3")).similar).toMatchObject([
    { source_id: "1", reasons: [expect.stringContaining("crashes"), "written within a week"] },
  ]);
});

test("an older signal that arrives late becomes a match of later ones", async () => {
  const { add, signal } = await groupingProject();
  await add(said("2", THEME, LATER));
  await add(said("1", THEME));
  expect((await signal("1")).similar).toEqual([]);
  expect((await signal("2")).similar).toMatchObject([{ source_id: "1" }]);
});

test("an edit leaves nothing of the old text in the index or in matches", async () => {
  const { add, edit, signal, store, cluster } = await groupingProject();
  await add(said("1", THEME), said("2", THEME));
  await edit("1", { verbatim_excerpt: EXPORT });
  expect((await signal("2")).similar).toEqual([]);
  expect((await cluster("1")).title).toBe(EXPORT);
  for (const id of ["1", "2"]) await edit(id, { verbatim_excerpt: "" });
  expect(await store.db.selectFrom("index_terms").selectAll().execute()).toEqual([]);
});

test("unclassified signals wait, irrelevant ones rest, and replies follow their opener", async () => {
  const { add, signal, groups } = await groupingProject();
  await add(
    said("1", THEME),
    said("2", SOUND, { thread: "1", relevance: "uncertain" }),
    said("3", THEME, { relevance: "irrelevant" }),
    said("4", THEME, { status: "observed" }),
    said("5", SOUND),
  );
  expect(await groups()).toEqual(["1 2", "5"]);
  expect(await signal("3")).toMatchObject({ status: "classified", cluster_id: null });
  expect((await signal("4")).status).toBe("observed");
});

test("a signal that turns irrelevant leaves, unless a person placed it", async () => {
  const { add, edit, call, signal } = await groupingProject();
  await add(said("1", THEME), said("2", EXPORT));
  await edit("1", { relevance: "irrelevant" });
  await edit("2", { relevance: "irrelevant", pinned: true });
  expect((await signal("1")).cluster_id).toBeNull();
  expect((await signal("2")).cluster_id).not.toBeNull();
  expect(await call("inbox", {})).toEqual([]);
});

test("a closed problem is a match, and is never joined", async () => {
  const { add, cluster, call } = await groupingProject();
  await add(said("1", THEME, HISTORICAL), said("2", THEME));
  expect((await cluster("2")).matches).toMatchObject([{ source_id: "1", status: "closed" }]);
  expect(await call("inbox", {})).toMatchObject([{ signal_ids: ["s-2"] }]);
});

test("a new complaint in a settled thread reaches the inbox", async () => {
  const { add, groups } = await groupingProject();
  await add(said("1", THEME, HISTORICAL), said("2", "Me as well", { thread: "1", ...HISTORICAL }));
  await add(said("3", "It is back", { thread: "1", ...LATER }), said("4", "Confirmed", { thread: "1", ...LATER }));
  expect(await groups()).toEqual(["1 2", "3 4"]);
});

test("follows the source when all reports close, and when one reopens", async () => {
  const { add, edit, cluster } = await groupingProject();
  await add(said("1", THEME), said("2", THEME), said("3", "Mine as well", { thread: "1" }));
  await edit("1", { source_state: "closed" });
  expect((await cluster("1")).status).toBe("clustered");
  await edit("2", { source_state: "closed" });
  await edit("3", { verbatim_excerpt: "Mine as well!" });
  expect((await cluster("1")).status).toBe("closed");
  await edit("2", { source_state: "open" });
  expect((await cluster("1")).history.map(({ to }) => to)).toEqual(["closed", "reopened"]);
});

test("a close at the source does not end an open task", async () => {
  const { add, edit, cluster, openTask } = await groupingProject();
  await add(said("1", THEME));
  await openTask("1");
  await edit("1", { source_state: "closed" });
  expect((await cluster("1")).status).toBe("accepted");
});

test("resumes after an interruption, and two connections group each signal once", async () => {
  const { insert, project, session, groups } = await groupingProject();
  await insert(Array.from({ length: 2100 }, (_, at) => said(String(at), `alpha${at % 700} beta${at % 700}`)));
  const stop = new AbortController();
  await expect(groupPending({ ...project, signal: stop.signal, progress: () => stop.abort() })).rejects.toThrow();
  expect(await groupingStep.survey(project)).toEqual([{ subject: "grouping", action: "group 1,100 signals" }]);

  const [first, second] = await Promise.all([groupPending(project), groupPending(await session().project())]);
  expect(first + second).toBe(1100);
  expect(await groups()).toHaveLength(700);
  expect(await groupingStep.survey(project)).toEqual([]);
});

test("any text gives a vector of length one, or an empty one", () => {
  const text = fc.string({ unit: "grapheme" });
  const property = fc.property(text, text, (title, verbatim_excerpt) => {
    const { terms } = readTerms({ title, verbatim_excerpt }, createKeywordReader());
    const vector = weighedVector(terms, (_, { emphasis }) => emphasis);
    expect(cosine(vector, vector)).toBeCloseTo(Math.min(1, terms.size));
  });
  fc.assert(property, { seed: 1 });
});

test("term hashes stay as stored indexes have them", () => {
  expect([
    ...readTerms({ title: "Crashes", verbatim_excerpt: "重启" }, createKeywordReader()).terms.keys(),
  ]).toMatchInlineSnapshot(`
    [
      441275864,
      -1193980907,
      1193734296,
      710007646,
    ]
  `);
});
