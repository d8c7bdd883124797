import { writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { importFiles } from "../../src/stages/intake/import-files.ts";
import { CHUNK_ROWS } from "../../src/store/chunks.ts";
import type { Transact } from "../../src/store/store.ts";
import { workbook } from "../files/archives.ts";
import { cli } from "../support/cli.ts";
import { type TestProject, testProject } from "../support/project.ts";
import { write } from "../support/repository.ts";

const EXPORT = { id: 7, body: "Export fails with an error" };
const SEARCH = { id: 7, body: "Search fails with an error" };
const [A, B] = [{ author: "user-a" }, { author: "user-b" }];
const [MAY, JUNE] = ["2026-05-01T09:30:00Z", "2026-06-01T09:30:00Z"];
const LINK = { url: "https://forum.example/t/7", created_at: MAY };

const texts = async (project: TestProject) =>
  (await project.call("signal list", {})).map(({ verbatim_excerpt }) => verbatim_excerpt);

type Outcome = "rejected" | "updated" | "unchanged" | "created";
/** What becomes of the second row's author and text, in the same file and in a later one. */
const PAIRS: Array<[string, object, object, Outcome, Outcome]> = [
  ["another author", { ...EXPORT, ...A }, { ...SEARCH, ...B }, "rejected", "rejected"],
  ["another author of the same words", { ...EXPORT, ...A }, { ...EXPORT, ...B }, "rejected", "rejected"],
  ["another author, at one link", { ...EXPORT, ...A, ...LINK }, { ...SEARCH, ...B, ...LINK }, "rejected", "rejected"],
  ["a renamed author", { ...EXPORT, ...A, ...LINK }, { ...EXPORT, ...B, ...LINK }, "rejected", "updated"],
  ["a name in another case", { ...EXPORT, ...A }, { ...EXPORT, author: "@User-A" }, "updated", "updated"],
  ["the same row", { ...EXPORT, ...A }, { ...EXPORT, ...A }, "unchanged", "unchanged"],
  ["an edit", { ...EXPORT, ...A }, { id: 7, body: "Edit: only a big export", ...A }, "updated", "updated"],
  ["its author's other text", { ...EXPORT, ...A }, { ...SEARCH, ...A }, "rejected", "updated"],
  [
    "the same, in Chinese",
    { id: 7, body: "匯出時當機", ...A },
    { id: 7, body: "搜尋時當機", ...A },
    "rejected",
    "updated",
  ],
  ["a dated rewrite", { ...EXPORT, ...A }, { ...SEARCH, ...A, updated_at: JUNE }, "updated", "updated"],
  ["written on another day", { ...EXPORT, ...A, date: MAY }, { ...SEARCH, ...A, date: JUNE }, "rejected", "rejected"],
  ["no authors", EXPORT, SEARCH, "rejected", "rejected"],
  ["one author", { ...EXPORT, ...A }, SEARCH, "rejected", "rejected"],
  ["anonymous", { ...EXPORT, author: "Anonymous" }, { ...SEARCH, author: "Anonymous" }, "rejected", "rejected"],
  ["an edit with no author", EXPORT, { id: 7, body: `${EXPORT.body} on Linux` }, "updated", "updated"],
  ["a rewrite with no author", { ...EXPORT, date: MAY }, { ...SEARCH, date: MAY }, "rejected", "updated"],
  ["ids that count within a thread", { ...EXPORT, thread: 1 }, { ...EXPORT, thread: 2 }, "rejected", "unchanged"],
  ["an id that a data frame wrote", { ...EXPORT, ...A }, { ...SEARCH, ...B, id: "7.0" }, "rejected", "rejected"],
  [
    "records with their own ids",
    { ...EXPORT, signal_id: "x1" },
    { ...SEARCH, signal_id: "x2" },
    "rejected",
    "rejected",
  ],
  ["no ids, two authors", { body: "Slow", ...A }, { body: "Slow", ...B }, "created", "created"],
  ["no ids, two addresses", { body: "Slow", mail: "a" }, { body: "Slow", mail: "b" }, "created", "unchanged"],
  ["no ids, two systems", { body: "Slow", os: "iOS" }, { body: "Slow", os: "Linux" }, "created", "unchanged"],
];

test("a second row with one id is an update only if it is a version of the first", async () => {
  const rowsAt = (index: 1 | 2) => PAIRS.map((pair) => ({ ...pair[index], scope: pair[0] }));
  async function outcomes(project: TestProject, rows: object[], before: object[]): Promise<Outcome[]> {
    const { rejected } = await project.importRows([...before, ...rows]);
    const signals = await project.call("signal list", {});
    return PAIRS.map(([name, first], index) => {
      if (rejected.some(({ where }) => where.endsWith(`:${before.length + index + 1}`))) return "rejected";
      const [signal, twin] = signals.filter(({ source_scope }) => source_scope === name);
      if (twin) return "created";
      const { author = "unknown", body } = first as { author?: string; body: string };
      return signal.author === author && signal.verbatim_excerpt === body ? "unchanged" : "updated";
    });
  }
  const together = await outcomes(testProject(), rowsAt(2), rowsAt(1));
  const project = testProject();
  await project.importRows(rowsAt(1));
  const later = await outcomes(project, rowsAt(2), []);
  expect(PAIRS.map(([name], index) => [name, together[index], later[index]])).toEqual(
    PAIRS.map(([name, , , ...expected]) => [name, ...expected]),
  );
});

test("the command names both lines and the cure, and exits 4", async () => {
  const project = testProject();
  write(project.dir, { "rows.csv": "id,author,body\n7,user-a,Export fails\n7,user-b,Search crashes\n" });
  const { status, stdout } = await cli(project.dir, "import", "rows.csv");
  expect(status).toBe(4);
  expect(stdout).toMatch(/rows\.csv:3 +id 7 is also at rows\.csv:2, by another author; give this row its own id/);
});

test("sheets, files and batches do not hide a shared id, and comments follow their rejected opener", async () => {
  const project = testProject();
  const header = ["id", "thread", "author", "body"];
  const sheets = {
    May: [header, ["7", "7", "user-a", "Export fails"], ["8", "7", "user-c", "Also for PDF"]],
    June: [header, ["9", "7", "user-d", "Same here"], ["7", "7", "user-b", "Search crashes"]],
  };
  writeFileSync(join(project.dir, "book.xlsx"), workbook(sheets));
  write(project.dir, { "more.csv": `id,author,text\n${"1,,\n".repeat(CHUNK_ROWS)}8,user-e,Printing hangs\n` });
  const { rejected } = await project.call("import", { files: ["book.xlsx", "more.csv"] });
  expect(rejected).toEqual([
    { where: "book.xlsx/June:2", reason: expect.stringContaining("thread starts at book.xlsx/June:3") },
    { where: "book.xlsx/June:3", reason: expect.stringContaining("book.xlsx/May:2") },
    { where: `more.csv:${CHUNK_ROWS + 2}`, reason: expect.stringContaining("book.xlsx/May:3") },
  ]);
  expect(await texts(project)).toEqual(["Export fails", "Also for PDF"]);
});

test("a stored signal keeps its id, wherever its row is in the file", async () => {
  const project = testProject();
  await project.importRows([{ ...SEARCH, ...A }]);
  const result = await project.importRows([
    { ...EXPORT, ...A },
    { ...SEARCH, ...A },
  ]);
  expect(result).toMatchObject({ unchanged: 1, rejected: [{ where: expect.stringMatching(/:1$/) }] });
});

test("of two imports at the same moment, one keeps the id and the other is told", async () => {
  const project = testProject();
  const opened = await project.session().project();
  write(project.dir, {
    "a.csv": "id,author,body\n7,user-a,Export fails\n",
    "b.csv": "id,author,body\n7,user-b,It hangs\n",
  });
  const request = (name: string) => ({ files: [{ name, path: join(project.dir, name) }] });
  // The other import ends between this one's check and its write.
  const transaction: Transact = async (work) => {
    await importFiles(opened, request("a.csv"));
    return opened.store.transaction(work);
  };
  const { rejected } = await importFiles({ ...opened, store: { ...opened.store, transaction } }, request("b.csv"));
  expect(rejected).toEqual([{ where: "b.csv:2", reason: expect.stringContaining("by another author") }]);
  expect(await texts(project)).toEqual(["Export fails"]);
});

test("with overwrite, a row updates the signal that has its id", async () => {
  const project = testProject();
  await project.importRows([{ ...EXPORT, ...A }]);
  write(project.dir, { "rows.csv": "id,author,body\n7,user-b,Search crashes\n" });
  expect(await project.call("import", { files: ["rows.csv"], encoding: "utf-8" })).toMatchObject({ updated: 0 });
  expect(await project.call("import", { files: ["rows.csv"], overwrite: true })).toMatchObject({ updated: 1 });
});

test("another's row with the id of an erased signal is not dropped in silence", async () => {
  const project = testProject();
  await project.importRows([{ ...EXPORT, ...A, date: MAY }]);
  await project.call("signal forget", { author: "user-a" });
  for (const other of [B, { date: JUNE }]) {
    const { rejected } = await project.importRows([{ ...SEARCH, ...other }]);
    expect(rejected).toEqual([{ where: expect.any(String), reason: expect.stringContaining("erased") }]);
  }
});

test("every named author is stored or rejected, and a second import changes nothing", async () => {
  const row = fc.record(
    {
      id: fc.constantFrom(1, 2),
      body: fc.constantFrom(EXPORT.body, SEARCH.body, `${EXPORT.body} on Linux`, "Search and export hang"),
      author: fc.constantFrom("user-a", "user-b"),
      created_at: fc.constantFrom(MAY, JUNE),
      updated_at: fc.constantFrom(MAY, JUNE),
    },
    { requiredKeys: ["id", "body"] },
  );
  const project = testProject();
  let scopes = 0;
  const property = fc.asyncProperty(fc.array(row, { minLength: 2, maxLength: 6 }), async (rows) => {
    const scope = String(scopes++);
    const scoped = rows.map((each) => ({ ...each, scope }));
    const lineNumbers = (rejected: Array<{ where: string }>) =>
      rejected.map(({ where }) => Number(where.split(":").at(-1)));
    const rejected = lineNumbers((await project.importRows(scoped)).rejected);
    for (const id of [1, 2]) {
      const kept = rows.filter((each, index) => each.id === id && !rejected.includes(index + 1));
      expect(new Set(kept.flatMap(({ author }) => author ?? [])).size).toBeLessThan(2);
    }
    const again = await project.importRows(scoped);
    expect([again.created, again.updated, lineNumbers(again.rejected)]).toEqual([0, 0, rejected]);
  });
  await fc.assert(property, { seed: 3, numRuns: 15 });
});
