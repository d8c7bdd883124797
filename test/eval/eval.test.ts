import { expect, test } from "vitest";
import { TfIdf } from "../../src/stages/evaluation/baseline.ts";
import { storedBytes } from "../support/postgres.ts";
import { testProject } from "../support/project.ts";
import { write } from "../support/repository.ts";

const TOPICS = "calendar printer keyboard invoice password thumbnail bluetooth spreadsheet clipboard microphone".split(
  " ",
);

const issue = (number: number, body: string, more = {}) => ({
  source: "tracker",
  source_scope: "main",
  source_id: String(number),
  body,
  author: `user-${number}`,
  created_at: new Date(Date.UTC(2026, 0, number)).toISOString(),
  ...more,
});

/** Ten originals, then a duplicate of each. The last duplicate shares no word with its original. */
const PAIRS = [
  ...TOPICS.map((topic, index) => issue(index + 1, `Bug: ${topic} crashes`)),
  ...TOPICS.map((topic, index) => issue(index + 11, index < 9 ? `${topic} error` : "Voice recording fails")),
];

test("with too little history it scores nothing, and says how much it takes", async () => {
  const { call, importRows } = testProject();
  await importRows([issue(1, "It crashes", { kind: "bug_candidate" })]);
  expect(await call("eval", {})).toMatchObject({
    duplicates: { duplicates: 0, needed: 10, hearsay: null },
    kinds: { labels: { bug_candidate: 1 }, taught: null },
  });
});

test("a links file gives recall beside the baseline, and names the lines that match nothing", async () => {
  const { call, importRows, dir } = testProject();
  await importRows(PAIRS);
  const lines = TOPICS.map((_, index) => `"#${index + 11}";${index + 1}`);
  write(dir, { "links.csv": ["\uFEFFduplicate;original", ...lines, "3;999"].join("\r\n"), "none.csv": "a,b\n" });
  const { duplicates, unmatched, encoding } = await call("eval", { links: "links.csv" });
  expect(duplicates).toMatchObject({ scored: 10, baseline: { recall_at_1: 0.9, recall_at_10: 0.9 } });
  expect(duplicates.hearsay?.recall_at_10).toBeGreaterThanOrEqual(0.9);
  expect(unmatched).toEqual([{ where: "links.csv:12", reason: "no signal is called 999" }]);
  expect(encoding).toBe("utf-8");
  await expect(call("eval", { links: "links.csv", encoding: "utf-16le" })).rejects.toMatchObject({ code: "no_links" });
  await expect(call("eval", { links: "none.csv" })).rejects.toMatchObject({ code: "no_links" });
});

test("merges, closings, comments and imported clusters are links; doubts and undone merges are not", async () => {
  const { call, importRows } = testProject();
  const comment = (number: number, thread: number, body: string) =>
    issue(number, body, { thread: String(thread), author_role: "staff" });
  await importRows([
    ...PAIRS.slice(0, 10),
    comment(21, 2, "Thanks. Duplicate of #1"),
    comment(22, 3, "Not a duplicate of #1"),
    comment(23, 4, "Possible duplicate of #1"),
    comment(24, 5, "Duplicate of #1?"),
    ...[25, 26].map((number) => issue(number, `Fault ${number}`, { signal_id: `s-${number}`, cluster_id: "c-known" })),
  ]);
  const signals = new Map((await call("signal list", {})).map((signal) => [Number(signal.source_id), signal]));
  const problem = (number: number) => String(signals.get(number)?.cluster_id);
  await call("cluster merge", { cluster_id: problem(6), others: [problem(7)] });
  await call("cluster merge", { cluster_id: problem(8), others: [problem(9)] });
  await call("cluster split", { cluster_id: problem(8), signal_ids: [String(signals.get(9)?.signal_id)] });
  await call("cluster close", { cluster_id: problem(10), as: "duplicate", reason: `Same as ${problem(3)}` });
  expect(await call("eval", {})).toMatchObject({
    duplicates: { duplicates: 4, links: { merges: 1, closed_as_duplicate: 1, comments: 1, imported_clusters: 1 } },
    joins: { split: 0 },
  });
});

test("a join that a person splits is counted", async () => {
  const { call, importRows } = testProject();
  await importRows([1, 2, 3].map((number) => issue(number, "The dark theme is gone after every restart, a bug")));
  const [{ cluster_id, signal_ids }] = await call("cluster list", {});
  await call("cluster split", { cluster_id, signal_ids: signal_ids.slice(2) });
  expect((await call("eval", {})).joins).toMatchObject({ joined: 2, split: 1, split_share: 0.5, unlinked: 1 });
});

test.each([
  ["that follow the text are learnt", (index: number) => (index % 2 ? "zorp" : "blick"), 0.9, 1],
  [
    "that could only be memorised score no better than chance",
    (index: number) => `${TOPICS[index % 5]}${"abcdefgh"[Math.floor(index / 5)]}`,
    0,
    0.7,
  ],
])("labels %s, and the store is left as it was", async (_, word, least, most) => {
  const { call, importRows, dir } = testProject({ labels: { bug: "bug_candidate", wish: "feature_request" } });
  await importRows(
    Array.from({ length: 40 }, (_, index) =>
      issue(index + 1, `${word(index)} ${word(index)} ${index + 100}`, { labels: [index % 2 ? "bug" : "wish"] }),
    ),
  );
  const stored = () => storedBytes(dir);
  const before = stored();
  const { kinds } = await call("eval", {});
  expect(kinds.labels).toMatchObject({ bug_candidate: 20, feature_request: 20 });
  expect(kinds.taught?.macro_f1).toBeGreaterThanOrEqual(least);
  expect(kinds.taught?.macro_f1).toBeLessThanOrEqual(most);
  expect(stored() === before).toBe(true);
});

test("the baseline prefers a rare shared word, and lists nothing unrelated", () => {
  const index = new TfIdf();
  for (const text of ["app crash", "app slow", "printer jam", "", "other"]) index.add(index.read("", text));
  expect(index.nearest(index.read("", "app printer"), 10)).toEqual([2, 0, 1]);
});

test("numbers that a spreadsheet has grouped stay one report each", async () => {
  const { call, importRows, dir } = testProject();
  await importRows([1, 200, 234, 1200, 1234].map((number) => issue(number, `Report ${number}`)));
  write(dir, { "links.csv": '"1,234","1,200"\n1 234;1.200\n１２３４\t1200.0\n' });
  expect(await call("eval", { links: "links.csv" })).toMatchObject({
    duplicates: { duplicates: 1, links: { links_file: 3 } },
    unmatched: [],
  });
});
