import fc from "fast-check";
import { sql } from "kysely";
import { expect, test } from "vitest";
import { groupPending } from "../../src/stages/grouping/group.ts";
import { MOST_POSTINGS, TermTable } from "../../src/stages/grouping/term-table.ts";
import { indexState } from "../../src/store/migrations/012-index-state.ts";
import { EXPORT, groupingProject, SOUND, said, THEME } from "./project.ts";

test("postings that an interrupted run never saved are rebuilt", async () => {
  const indexAfter = async (isInterrupted: boolean) => {
    const { insert, add, project, store, signal } = await groupingProject();
    await insert([said("1", THEME), said("2", EXPORT)]);
    const stop = new AbortController();
    const progress = () => isInterrupted && stop.abort();
    await groupPending({ ...project, signal: stop.signal, progress }).catch(() => {});
    const terms = store.db.selectFrom("index_terms").selectAll().orderBy("term");
    expect((await terms.execute()).length === 0).toBe(isInterrupted);
    await add(said("3", THEME));
    return { terms: await terms.execute(), similar: (await signal("3")).similar };
  };
  expect(await indexAfter(true)).toEqual(await indexAfter(false));
});

test("an index of the earlier format is rebuilt, and no signal moves", async () => {
  const { add, edit, store, groups, signal } = await groupingProject();
  await add(said("1", THEME), said("2", SOUND), said("3", EXPORT));
  await edit("2", { verbatim_excerpt: THEME });
  const before = await store.db.selectFrom("signals").selectAll().execute();
  const earlierFormat = [
    "drop table index_state",
    "drop index index_documents_outdated",
    "drop index signals_by_url",
    "alter table index_documents drop column words",
    "alter table index_documents drop column titled",
    `update index_documents set vector = ${store.kind === "sqlite" ? "x'" : "'\\x"}0100000000008030'`,
  ];
  for (const statement of [...earlierFormat, ...indexState({ sequence: "", binary: "" })]) {
    await sql.raw(statement).execute(store.db);
  }
  await add(said("4", EXPORT));
  expect(await store.db.selectFrom("signals").selectAll().where("source_id", "<>", "4").execute()).toEqual(before);
  expect(await groups()).toEqual(["1", "2", "3 4"]);
  expect((await signal("4")).similar).toMatchObject([{ source_id: "3" }]);
});

test("the term table holds what a map of lists would", () => {
  const step = fc.record({ first: fc.integer({ min: -3, max: 3 }), terms: fc.nat(3000), postings: fc.nat(300) });
  const property = fc.property(fc.array(step, { maxLength: 5 }), (steps) => {
    const table = new TermTable();
    const lists = new Map<number, number[]>();
    let posting = 0;
    const post = (term: number) => {
      if (table.add(term)) lists.set(term, []);
      table.count(term, 1);
      table.append(term, ++posting);
      lists.get(term)?.push(posting);
    };
    for (const { first, terms, postings } of steps) {
      for (let at = 0; at < postings; at++) post(first);
      for (let at = 0; at < terms; at++) post(first + at * 7);
    }
    const held = [...table.takeChanged()].map((term) => `${term} ${table.documents(term)} ${table.postings(term)}`);
    const sorted = [...lists].sort(([a], [b]) => a - b);
    expect(held).toEqual(sorted.map(([term, list]) => `${term} ${list.length} ${list.slice(-MOST_POSTINGS)}`));
  });
  fc.assert(property, { seed: 1, numRuns: 20 });
});
