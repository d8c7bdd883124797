import fc from "fast-check";
import { expect, test } from "vitest";
import { defuse } from "../../src/adapters/markup/defuse.ts";

const LIVE = [
  /@[\w&!-]/,
  /[#!]\d/,
  /gh-\d/i,
  /<[!@#a-z]/i,
  /&#?\w+;/,
  /https?:\/\//i,
  /\/(issues|pulls?)\/\d/,
  /\]\(/,
  /^[\s>]*\/[a-z]/im,
  /hearsay[:-]/i,
];
const PIECES = `@ name everyone # 12 ! GH- < > <!channel> <!-- --> hearsay : - & commat; #64; https :// / issues pull
  close owner/name [ ] ( ) \` \\ 壞了 \u200b`.split(/[ \n]+/);
const text = fc
  .array(fc.oneof(fc.constantFrom(...PIECES, " ", "\n"), fc.string({ maxLength: 2 })), { maxLength: 30, size: "max" })
  .map((pieces) => pieces.join(""));
const visible = (written: string) => written.replaceAll("\u200b", "");

test("defused text triggers nothing, looks the same, and is not changed by a second pass", () => {
  const property = fc.property(text, (written) => {
    const defused = defuse(written);
    expect(LIVE.filter((pattern) => pattern.test(defused))).toEqual([]);
    expect(visible(defused)).toBe(visible(written));
    expect(defuse(defused)).toBe(defused);
  });
  fc.assert(property, { seed: 5, numRuns: 2000 });
});

test("plain prose is left alone", () => {
  const prose = "# Export\nIt fails on Linux and/or macOS when a < b & c, since v1.2! 匯出壞了。";
  expect(defuse(prose)).toBe(prose);
});
