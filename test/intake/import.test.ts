import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { cli, startCli } from "../support/cli.ts";
import { type TestProject, testProject } from "../support/project.ts";
import { write } from "../support/repository.ts";
import { lines } from "./support.ts";

const REPORT = { source: "forum", source_id: "1", title: "Export crashes", body: "It crashes on every export." };
const signals = (project: TestProject) => project.call("signal list", {});

async function counts(project: TestProject, ...rows: object[]) {
  const { created, updated, unchanged } = await project.importRows(rows);
  return [created, updated, unchanged];
}

test("a repeat changes nothing, and an edit is a revision that is screened again", async () => {
  const project = testProject();
  expect(await counts(project, REPORT)).toEqual([1, 0, 0]);
  expect(await counts(project, REPORT)).toEqual([0, 0, 1]);
  expect(await counts(project, { ...REPORT, title: "Add PDF export", body: "It would be nice." })).toEqual([0, 1, 0]);
  const [{ signal_id }] = await signals(project);
  expect(await project.call("signal show", { signal_id })).toMatchObject({
    revision: 2,
    kind: "feature_request",
    visibility: "private",
    author: "unknown",
    revisions: [{ revision: 1, verbatim_excerpt: REPORT.body }],
  });
});

test("the result names the encoding of each file, and --encoding overrides it", async () => {
  const project = testProject();
  writeFileSync(join(project.dir, "a.csv"), "id,text\n1,The café’s menu is gone\n");
  writeFileSync(join(project.dir, "b.csv"), "id,text\n2,Größe ändern schlägt fehl\n", "latin1");
  expect((await project.call("import", { files: ["a.csv", "b.csv"] })).encodings).toEqual([
    { file: "a.csv", encoding: "utf-8" },
    { file: "b.csv", encoding: "windows-1252" },
  ]);
  const { stdout } = await cli(project.dir, "import", "b.csv", "--encoding", "windows-1251");
  expect(stdout).toContain("Encoding of b.csv: windows-1251");
  expect((await signals(project)).map(({ verbatim_excerpt }) => verbatim_excerpt)).toContain(
    "GrцЯe дndern schlдgt fehl",
  );
});

test("an older dump never overwrites newer text", async () => {
  const project = testProject();
  await project.importRows([{ ...REPORT, source_updated_at: "2026-01-01T00:00:00Z" }]);
  expect(await counts(project, { ...REPORT, source_updated_at: "2026-03-01T00:00:00Z" })).toEqual([0, 0, 1]);
  expect(await counts(project, { ...REPORT, body: "Old", source_updated_at: "2026-02-01T00:00:00Z" })).toEqual([
    0, 0, 1,
  ]);
  expect(await signals(project)).toMatchObject([{ verbatim_excerpt: REPORT.body }]);
});

test("importing any file a second time changes nothing", async () => {
  const row = fc.record(
    {
      source_id: fc.constantFrom("1", "2"),
      body: fc.constantFrom("It crashes", "It hangs", "Odd \0 \ud800 text"),
      source_state: fc.constantFrom("open", "closed"),
      source_updated_at: fc.constantFrom("2026-01-01T00:00:00Z", "2026-02-01T00:00:00Z"),
      kind: fc.constantFrom("bug_candidate", "question"),
    },
    { requiredKeys: ["body"] },
  );
  const project = testProject();
  let scope = 0;
  const property = fc.asyncProperty(fc.array(row, { minLength: 1, maxLength: 8 }), async (rows) => {
    scope++;
    const scoped = rows.map((each) => ({ ...each, source_scope: String(scope) }));
    const { rejected } = await project.importRows(scoped);
    expect(await counts(project, ...scoped)).toEqual([0, 0, rows.length - rejected.length]);
  });
  await fc.assert(property, { seed: 1, numRuns: 20 });
});

test("a thread that was closed when first seen is history until it is reopened", async () => {
  const project = testProject();
  const historical = async () => (await signals(project)).map((signal) => signal.historical);
  await project.importRows([{ ...REPORT, source_id: "c1", thread: "1" }]);
  await project.importRows([{ ...REPORT, source_state: "closed" }]);
  await project.importRows([{ ...REPORT, source_id: "c2", thread: "1" }]);
  expect(await historical()).toEqual([true, true, true]);
  expect(await counts(project, { ...REPORT, source_state: "open" })).toEqual([0, 1, 0]);
  expect(await counts(project, { ...REPORT, source_state: "closed" })).toEqual([0, 1, 0]);
  expect(await historical()).toEqual([false, false, false]);
});

test("rows with no date keep their order, across imports too", async () => {
  const project = testProject();
  await project.importRows(["z", "b", "m"].map((source_id) => ({ ...REPORT, source_id })));
  await project.importRows([{ ...REPORT, source_id: "a" }]);
  expect((await signals(project)).map((signal) => signal.source_id)).toEqual(["z", "b", "m", "a"]);
});

test("a secret in any field never reaches the store", async () => {
  const project = testProject();
  const secret = "a1B2c3D4e5F6".repeat(3);
  const token = `ghp_${secret}`;
  const fields = ["source_id", "title", "body", "author", "thread", "os"].map((field) => [field, token]);
  const evidence = [{ note: token, password: secret }];
  await project.importRows([
    { ...Object.fromEntries(fields), labels: [token], source_url: `https://example.com/?t=${token}`, evidence },
  ]);
  expect(await signals(project)).toHaveLength(1);
  const folder = join(project.dir, ".hearsay");
  for (const name of readdirSync(folder)) expect(readFileSync(join(folder, name), "latin1")).not.toContain(secret);
});

test("a list of signals imports into another project, and guesses stay guesses", async () => {
  const [from, to] = [testProject(), testProject()];
  await from.importRows([REPORT, { body: "Thanks!" }, { body: "Hm", kind: "question" }, { body: "XSS in the editor" }]);
  await from.importRows([{ ...REPORT, body: "It crashes on Windows 11.", source_state: "closed" }]);
  const exported = await signals(from);
  await to.importRows(exported);
  const portable = (all: typeof exported) => all.map(({ pinned, cluster_reason, ...signal }) => signal);
  expect(portable(await signals(to))).toEqual(portable(exported));
  expect(await counts(from, ...exported)).toEqual([0, 0, 4]);
});

test("a record keeps a status before accepted, and cannot take another's id", async () => {
  const project = testProject();
  const { rejected } = await project.importRows([
    { ...REPORT, signal_id: "sig-1", cluster_id: "one", status: "deferred" },
    { ...REPORT, signal_id: "sig-2", source_id: "2", cluster_id: "two", status: "verified" },
    { ...REPORT, signal_id: "sig-1", source_id: "3" },
  ]);
  expect(rejected).toEqual([{ where: expect.stringMatching(/:3$/), reason: expect.stringContaining("sig-1") }]);
  expect(await signals(project)).toMatchObject([
    { signal_id: "sig-1", cluster_id: "one", status: "deferred", pinned: true },
    { signal_id: "sig-2", cluster_id: "two", status: "clustered" },
  ]);
});

test("a broken row exits 4 beside the good ones; an unreadable file exits 2 and changes nothing", async () => {
  const project = testProject();
  write(project.dir, { "rows.jsonl": `${lines([REPORT])}{"body": \n${lines([{ body: "It hangs" }])}` });
  expect((await cli(project.dir, "import", "rows.jsonl", "missing.csv")).status).toBe(2);
  expect(await signals(project)).toEqual([]);
  const { status, stdout } = await cli(project.dir, "import", "rows.jsonl");
  expect([status, stdout]).toEqual([4, expect.stringMatching(/2 new, 1 rejected.*rows\.jsonl:2.*hearsay inbox/s)]);
});

test("two imports at once store each row once", async () => {
  const project = testProject();
  const rows = Array.from({ length: 1100 }, (_, id) => ({ source_id: id, body: id % 50 ? "Thanks" : `Error E${id}` }));
  write(project.dir, { "rows.jsonl": lines(rows) });
  const both = await Promise.all([0, 1].map(() => startCli(project.dir, ["import", "rows.jsonl", "--json"]).finished));
  expect(both[0].json().created + both[1].json().created).toBe(rows.length);
  expect((await signals(project)).filter(({ status }) => status !== "observed")).toHaveLength(rows.length);
});

test("a Telegram message that was stored as a plain row is completed, not stored again", async () => {
  const project = testProject();
  await project.importRows([{ id: 2, from: "Ann", date: "2026-03-01T18:00:00", text: "Sync fails with" }]);
  const message = { id: 2, type: "message", date: "2026-03-01T18:00:00", from: "Ann", from_id: "user1" };
  const text = ["Sync fails with ", { type: "code", text: "E42" }];
  expect(await counts(project, { id: 7, messages: [{ ...message, text }] })).toEqual([0, 1, 0]);
  const later = { ...message, date: "2026-03-01T18:01:00", text };
  expect(await counts(project, { id: 8, messages: [later] })).toEqual([1, 0, 0]);
});
