import { expect, test } from "vitest";
import { HearsayError } from "../../src/core/errors.ts";
import { parseQuery } from "../../src/core/parse/query.ts";
import { EXPORT, groupingProject, SOUND, said, THEME } from "./project.ts";

const NOW = "2026-10-20T09:00:00.000Z";
const SEED = Number(process.env.HEARSAY_SEED ?? 1);
const PIECES = [
  "kind:",
  "bug",
  "label:",
  "since:",
  "7d",
  "people:>",
  "2",
  "-",
  '"',
  "\\",
  " ",
  ",",
  ":",
  "%",
  "闪",
  "\n",
];
const quote = (text: string) => `"${text.replace(/["\\]/g, "\\$&")}"`;

function* texts(amount: number) {
  let state = SEED;
  const below = (bound: number) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return (state >>> 8) % bound;
  };
  for (let made = 0; made < amount; made++)
    yield Array.from({ length: 1 + below(8) }, () => PIECES[below(PIECES.length)]).join("");
}

test(`any text can be quoted, and any query parses or names its token (seed ${SEED})`, () => {
  for (const text of texts(3000)) {
    expect(parseQuery(`${quote(text)} -label:${quote(text)}`, NOW)).toEqual([
      { field: "text", text, negated: false },
      { field: "label", values: [text], negated: true },
    ]);
    try {
      parseQuery(text, NOW);
    } catch (error) {
      expect(error, text).toBeInstanceOf(HearsayError);
      expect(text.replace(/\s+/g, " ")).toContain(String(error).split("`")[1]);
    }
  }
});

test.each(["std::io", "https://example.com/a", "--offline", "TypeError:", '5"', '"open', "don't", "-"])(
  "%s is a word",
  (text) => expect(parseQuery(text, NOW)).toEqual([{ field: "text", text, negated: false }]),
);

test.each(["knd:bug", "kind:bgu", "status:", "since:2026-02-30", "people:many", 'label:"good', "is:constructor"])(
  "an error names %s",
  (token) => expect(() => parseQuery(`crash ${token} os:linux`, NOW)).toThrow(`\`${token}\``),
);

test("filters, searches, sorts and pages", async () => {
  const { add, call, cluster } = await groupingProject();
  await add(
    said("1", THEME, { author: "ann", labels: ["ui", "Good first issue"], created_at: "2026-01-01T00:00:00.000Z" }),
    said("2", "Mine says Ошибка at 99%", {
      thread: "1",
      author: "bo",
      environment: { os: "Ubuntu 24", app_version: "1.20" },
    }),
    said("3", EXPORT, {
      source: "discord",
      critical: "money",
      environment: { os: "Windows 11", app_version: "1.2.3" },
    }),
    said("4", "希望支持深色模式", {
      language: "zh-Hans",
      kind: "feature_request",
      created_at: "2026-09-01T00:00:00.000Z",
    }),
    said("5", `${SOUND} in "my_app"`),
  );
  await call("triage", { cluster_id: (await cluster("5")).cluster_id, decision: "defer", reason: "Later" });
  const firsts = (found) => found.map(({ signal_ids }) => signal_ids[0].slice(2)).join("");
  const expected = {
    "": "314",
    "kind:bug -source:Discord": "1",
    "kind:feature,question": "4",
    "os:windows": "3",
    "os:linux": "1",
    "version:1.2": "3",
    "lang:zh 深色": "4",
    "status:deferred": "5",
    "is:critical": "3",
    "-is:money": "14",
    "is:new": "3",
    'label:"good first issue"': "1",
    "label:good": "",
    "since:7d": "31",
    "before:2026-10-01": "4",
    "people:>1 author:bo scope:help": "1",
    "theme ошибка": "1",
    '"theme is" -"is theme"': "1",
    "%": "1",
    _: "",
    "' or 1=1 --": "",
    'status:deferred "\\"my_app\\""': "5",
  };
  for (const [query, ids] of Object.entries(expected)) expect(firsts(await call("inbox", { query })), query).toBe(ids);
  expect(firsts(await call("cluster list", { query: ["kind:bug"], filter: "-is:critical" }))).toBe("15");
  expect(firsts(await call("cluster list", { search: "theme ошибка" }))).toBe("");
  expect(firsts(await call("cluster list", { offset: 2 }))).toBe("45");
  expect(firsts(await call("inbox", { sort: "oldest", offset: 1, limit: 1 }))).toBe("4");
});
