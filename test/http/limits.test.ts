import { parse } from "csv-parse/sync";
import fc from "fast-check";
import { expect, test } from "vitest";
import { toCsv } from "../../src/http/csv.ts";
import { rateLimit } from "../../src/http/rate.ts";

test("no cell can start a formula, whichever separator a spreadsheet expects, and no text is lost", () => {
  const text = fc.string({ unit: fc.constantFrom(...'=+-@ \t\r\n";,a＝\u200B') });
  const holds = fc.property(text, (body) => {
    const [, [cell = ""] = []] = parse(toCsv([{ body }]), { bom: true });
    expect(cell.replaceAll("'", "")).toBe(body.replaceAll("\r", ""));
    expect(cell).not.toMatch(/^[\t\r]|(^\s*|[;\t\r\n][ "]*)[=+\-@＝]/);
  });
  fc.assert(holds, { seed: 8, numRuns: 500 });
});

test("a rate allows a burst, then refills, for each caller apart", () => {
  let now = 0;
  const count = rateLimit({ burst: 2, perSecond: 0.5 }, () => now);
  for (const caller of ["a", "a", "b"]) count(caller);
  expect(() => count("a")).toThrow(expect.objectContaining({ status: 429, headers: { "Retry-After": "2" } }));
  now = 2000;
  count("a");
  expect(() => count("a")).toThrow("too many");
});
