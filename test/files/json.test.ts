import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { Cursor } from "../../src/adapters/files/cursor.ts";
import { readJson } from "../../src/adapters/files/json.ts";
import { MAX_ROW_LENGTH } from "../../src/adapters/files/limits.ts";
import { jsonLines, read } from "./read.ts";

const [a, b] = [{ body: "a" }, { body: "b" }];
const json = JSON.stringify;
const rows = fc.array(fc.record({ body: fc.string({ unit: "grapheme" }).map((s) => `x${s}`), extra: fc.jsonValue() }), {
  minLength: 1,
});

describe("JSON", () => {
  it.each([
    ["an array", json([a, b])],
    ["an array with a row a line", `[\n${json(a)},\n${json(b)}\n]`],
    ["a wrapper", json({ total: 2, users: [{ id: 1 }], items: [a, b] }, null, 2)],
    ["a wrapper with a row a line", `{"items":[\n${json(a)},\n${json(b)}\n]}`],
    ["a wrapper with a title", json({ title: "Export", items: [a, b] })],
    ["a wrapper with a title and an unfamiliar key", json({ title: "Export", complaints: [a, b] })],
    ["a nested wrapper with an unfamiliar key", json({ data: { complaints: [a, b] } })],
    ["concatenated arrays", `${json([a])}${json([])}\n${json([b])}`],
    ["an array of pages", json([[a], [b]])],
    ["an array of wrapped pages", json([{ items: [a] }, { items: [b] }])],
    ["a wrapped page a line", jsonLines([{ items: [a] }, { items: [b] }])],
    ["pretty objects in a row", `${json(a, null, 2)}\n${json(b, null, 2)}`],
    ["empty rows", json([a, {}, null, { body: " " }, b])],
    ["a code block", `\`\`\`json\n${json([a, b], null, 2)}\n\`\`\`\n`],
  ])("reads %s", async (_, content) => {
    expect(await read(content)).toMatchObject({ bodies: ["a", "b"], rejected: [] });
  });

  it("reads one object, whatever lists it has", async () => {
    expect((await read(json({ body: "a", steps: [{ text: "open it" }] }, null, 2))).bodies).toEqual(["a"]);
  });

  it("names the line of a bad row and goes on", async () => {
    const { bodies, rejected } = await read(json([a, { id: 7 }, 3, b], null, 2));
    expect(bodies).toEqual(["a", "b"]);
    expect(rejected).toEqual([
      expect.stringMatching(/^f:5: .*no text/),
      expect.stringMatching(/^f:8: .*not an object/),
    ]);
  });

  it("names the line of a syntax error without quoting the file", async () => {
    await expect(read('[\n{"body": "a"},\n{"body": "private"\n"id": 1}]')).rejects.toThrow(/^f:4: (?!.*private)/);
  });

  it("keeps long ids exact, and text that looks like one", async () => {
    const body = 'it sent {"id": 1234567890123456789, "a": 1}';
    const { items } = await read(`{"id": 9007199254740993, "body": ${json(body)}}`);
    expect(items).toMatchObject([{ source_id: "9007199254740993", body }]);
  });

  it("gives the same rows however the stream is cut", async () => {
    const property = fc.asyncProperty(rows, fc.integer({ min: 1, max: 9 }), fc.nat(2), async (items, size, indent) => {
      const text = json({ count: 1, items }, null, indent);
      const pieces = text.match(new RegExp(`[^]{1,${size}}`, "g")) ?? [];
      const bodies = [];
      for await (const entry of readJson(new Cursor(pieces.values()), "f")) bodies.push(entry.record.body);
      expect(bodies).toEqual(items.map((item) => item.body));
    });
    await fc.assert(property, { seed: 1 });
  });

  it("refuses a document that is cut short anywhere", async () => {
    const property = fc.asyncProperty(rows, fc.nat(), fc.nat(2), async (items, cut, indent) => {
      const text = json(items, null, indent);
      await expect(read(text.slice(0, 1 + (cut % (text.length - 1))))).rejects.toMatchObject({ code: "json_broken" });
    });
    await fc.assert(property, { seed: 2 });
  });
});

describe("JSON Lines", () => {
  it.each(["not json", '{"body": "cut', '{"id": 1,', "[oops", '{"labels": ['])(
    "rejects only the line %s",
    async (line) => {
      const { bodies, rejected } = await read(`${line}\n${jsonLines([a, b])}`);
      expect(bodies).toEqual(["a", "b"]);
      expect(rejected).toEqual([expect.stringMatching(/^f:1: not valid JSON/)]);
    },
  );

  it("loses only the line that is cut short", async () => {
    const property = fc.asyncProperty(rows, fc.nat(), fc.nat(), async (items, place, cut) => {
      const lines = items.map((item) => json(item));
      const index = place % (lines.length + 1);
      const whole = lines[0] ?? "";
      lines.splice(index, 0, whole.slice(0, 1 + (cut % (whole.length - 1))).toWellFormed());
      const { bodies, rejected } = await read(lines.join("\n"));
      expect(bodies).toEqual(items.map((item) => item.body));
      expect(rejected).toEqual([expect.stringContaining(`f:${index + 1}: `)]);
    });
    await fc.assert(property, { seed: 3 });
  });
});

describe.each([
  ["JSON", (lines: string[]) => `[${lines.join(",\n")}]`],
  ["JSON Lines", (lines: string[]) => lines.join("\n")],
])("limits in %s", (_, join) => {
  it("imports 1 MB, and rejects only the rows past a limit", async () => {
    const megabyte = "é\n".repeat(350_000);
    const deep = `{"body":"deep","evidence":${"[".repeat(50_000)}${"]".repeat(50_000)}}`;
    const long = [3_000_000, MAX_ROW_LENGTH].map((length) => json({ body: "x".repeat(length) }));
    const { bodies, rejected } = await read(join([json({ body: megabyte }), deep, ...long, json(b)]));
    expect(bodies).toEqual([megabyte, "b"]);
    expect(rejected.join("\n")).toMatch(/^f:2: .*nested.*\nf:3: the text is longer.*\nf:4: the row is longer.*$/);
  });
});

it("refuses endless nesting", async () => {
  await expect(read("[".repeat(100_000))).rejects.toThrow("nested more than 64");
});
