import { parse } from "csv-parse/sync";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { splitRow } from "../../src/adapters/files/csv-row.ts";
import { read } from "./read.ts";

const quoted = (cell: string) => `"${cell.replaceAll('"', '""')}"`;
const cell = fc.string({ unit: fc.constantFrom(...'ab ,;\t|"\n深') });

describe("CSV", () => {
  it.each([
    ["semicolons", "id;text\n1;a\n2;b"],
    ["tabs and CR", "id\ttext\r1\ta\r2\tb\r"],
    ["bars and CRLF", "id|text\r\n1|a\r\n2|b\r\n"],
    ["a sep= line", "sep=;\nid;text\n1;a\n2;b"],
    ["title rows", "Feedback\nDate:,2026-10-20\n\nid,text\n1,a\n2,b"],
    ["empty rows and a repeated header", "id,text\n1,a\n\n,\n\ufeffID,Text\n2,b"],
    ["odd header spellings", " Source ID ,MESSAGE (required)\n1,a\n2,b"],
    ["trailing separators", "id,text,\n1,a,,\n2,b"],
    ["spaces after separators", 'id, text\n1, a\n2, "b"'],
    ["ids written as decimals", "id,text\n1.0,a\n2.0,b"],
    ["a code block", "```csv\nid,text\n1,a\n2,b\n```\n"],
  ])("reads a file with %s as a clean one", async (_, content) => {
    const { items, rejected } = await read(content);
    expect({ items, rejected }).toEqual({ items: (await read("id,text\n1,a\n2,b\n")).items, rejected: [] });
  });

  it.each([
    ["commas in a lone column", "text\nslow, and ugly", "slow, and ugly"],
    ["a title that is also a column's name", "Feedback\n\nstars,comment\n1,slow", "slow"],
    ["quotes inside a cell", 'id,text\n1,"Save" fails on a 27" screen', '"Save" fails on a 27" screen'],
    ["JSON inside a cell", 'id,text\n1,"got\n{""a"":1}\n{""a"":2}\n"', 'got\n{"a":1}\n{"a":2}\n'],
  ])("reads %s", async (_, content, body) => {
    expect((await read(content)).bodies).toEqual([body]);
  });

  it.each([
    ["never closed", "3,c,z\n4,d,z", ["a", "c", "d"]],
    ["followed by a quoted cell", '3,c,z\n4,"d",z', ["a", "c", "d"]],
    ["closed by another stray quote", '3,c,z\n4,27",z', ["a", "c", '27"']],
  ])("rejects only the row whose quote is %s", async (_, rest, expected) => {
    const { bodies, rejected } = await read(`id,text,user\n1,a,z\n2,"b,z\n${rest}\n`);
    expect(bodies).toEqual(expected);
    expect(rejected).toEqual([expect.stringMatching(/^f:3: a quote/)]);
  });

  it("rejects rows with too many cells, no text or a rounded id, by their first line", async () => {
    const { bodies, rejected } = await read('\nid,body\n1,"a\nb"\n2,c,d\n3,\n1.23457E+18,e');
    expect(bodies).toEqual(["a\nb"]);
    expect(rejected.join("\n")).toMatch(/^f:5: .*3 cells.*\nf:6: .*no text.*\nf:7: .*rounded.*$/);
  });

  it("does not take a value for the header", async () => {
    await expect(read("id,sort\n1,feedback\n2,x")).rejects.toMatchObject({ code: "no_text_column" });
  });

  it("imports cells of 1 MB", async () => {
    const text = 'a "line", here\n'.repeat(70_000);
    const { bodies } = await read(`id,text\n${`1,${quoted(text)}\n`.repeat(5)}`);
    expect(bodies).toEqual(Array(5).fill(text));
  });

  it("splits valid rows as csv-parse does, and never decides on part of one", () => {
    const property = fc.property(fc.array(cell, { minLength: 2 }), fc.nat(), (cells, cut) => {
      const row = `${cells.map((text) => (/[",\n]/.test(text) ? quoted(text) : text)).join(",")}\n`;
      expect(splitRow(row, ",", true)).toEqual({ type: "row", cells: parse(row)[0], end: row.length });
      expect(splitRow(row.slice(0, cut % row.length), ",", false).type).toBe("incomplete");
    });
    fc.assert(property, { seed: 4, numRuns: 500 });
  });

  it("accounts for every line, wherever quotes stray", async () => {
    const texts = fc.array(fc.stringMatching(/^"?[a-c]{1,3}"?[a-c]?"?$/), { minLength: 1 });
    const property = fc.asyncProperty(texts, async (cells) => {
      const { rows } = await read(`id,text,user\n${cells.map((text, id) => `${id},${text},z\n`).join("")}`);
      expect(rows.map((row) => row.where)).toEqual(cells.map((_, index) => `f:${index + 2}`));
    });
    await fc.assert(property, { seed: 5 });
  });
});
