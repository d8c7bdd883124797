import { expect, it } from "vitest";
import { parseColumnMap } from "../../src/adapters/files/index.ts";
import { type Heading, placeInThread } from "../../src/adapters/files/mail/threads.ts";
import { read } from "./read.ts";

const TABLE = "id,title,body\n1,Crash,App crashes";

it.each([
  `From 2026-01-01\nTo: 2026-02-01\n${TABLE}`,
  `From: support@acme.example\nSubject: weekly export\n\n${TABLE}`,
  `14/10/2026 10:00 - Export: all tickets\n${TABLE}`,
  `# Export\nExported from the help desk on Monday by the support team\n${TABLE}`,
  "Export\nBeta\nMonday\nAll\n| id | title | body |\n|---|---|---|\n| 1 | Crash | App crashes |",
])("reads the table under the title in %j", async (text) => {
  expect((await read(text)).items).toContainEqual(expect.objectContaining({ title: "Crash" }));
});

it.each(["From: a@acme.example\nMessage-ID: <1@a>", "14/10/2026 10:00 - A: b\n14/10/2026 10:01 - A: c"])(
  "takes a map to mean a table under %j",
  async (top) => {
    expect((await read(`${top}\n\n${TABLE}`, { map: parseColumnMap(["body=body"]) })).bodies).toEqual(["App crashes"]);
  },
);

it.each([
  ["Timestamp, What went wrong?, Your operating system and version\n2026-10-14, The app will not start, Linux", 1],
  ["Feedback:\nApp crashes on save\nSteps:\nSlow load", 3],
  ["What went wrong?\nApp crashes on save\nError:\nSteps:\nSlow load", 4],
])("does not take %j for prose", async (text, count) => {
  expect((await read(text)).items).toHaveLength(count);
});

it.each([
  { id: 1, type: "message", from_id: "user1", text: "secret" },
  { id: 1, noteable_type: "Issue", body: "secret" },
])("keeps what a row says of itself %#", async (row) => {
  const stated = { ...row, visibility: "private", scope: "vip" };
  const { items } = await read(JSON.stringify([stated, { ...stated, source: "own" }]));
  const kept = { visibility: "private", source_scope: "vip" };
  expect(items).toMatchObject([kept, { ...kept, source: "own" }]);
});

it.each([
  ["2026/10/14(水)\n10:00\tAnn\tAnn unsent a message.\n10:00\tAnn\t", "The app crashed when I unsent a message."],
  [
    "2026.10.14 Wednesday\n10:00 Bo Li added Cy, Di to the group.\n10:00 Ann ",
    "no photos load since I joined the group",
  ],
  [
    "2026.10.14 水曜日\n10:00 山田 太郎がグループに参加しました。\n10:00 Ann ",
    "写真が開けないのでグループを退会しました",
  ],
  ["14/10/2026, 10:00 - Ann: <Media omitted>\n14/10/2026, 10:00 - Ann: ", "crash log:\n<50 frames omitted>\nend"],
  ["14/10/2026, 10:00 - Ann: ", "<error code omitted>"],
  ['14/10/2026, 10:00 - Joe 6" Pixel: ', "It crashes on save"],
  ["From: ada at example.com (Ada)\nSubject: Hi\n\n", "It says\nFrom: bo at example.com"],
  ["From: ada@example.com\nSubject: Hi\n\n", "It says\nFrom: bo at example.com"],
])("keeps a person's words after %j", async (start, body) => {
  expect((await read(start + body)).bodies).toEqual([body]);
});

it("walks a chain of replies only once", () => {
  const chain = Array.from({ length: 300 }, (_, at): Heading => {
    return { id: `m${at}`, ancestors: at ? [`m${at - 1}`] : [], subject: "a", saysReply: at > 0, isForward: false };
  });
  const known = new Map(chain.map((heading) => [heading.id ?? "", heading]));
  const get = known.get.bind(known);
  let lookups = 0;
  known.get = (id) => {
    lookups++;
    return get(id);
  };
  const roots = new Map<Heading, string | undefined>();
  expect(new Set(chain.slice(1).map((heading) => placeInThread(heading, known, roots).thread))).toEqual(
    new Set(["m0"]),
  );
  expect(lookups).toBeLessThan(chain.length * 5);
});
