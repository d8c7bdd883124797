import { parse } from "csv-parse/sync";
import fc from "fast-check";
import { expect, test } from "vitest";
import { inertCopy, plainLine, toInertJson } from "../../src/core/control-characters.ts";
import { oneLine } from "../../src/core/text.ts";
import { toCsv } from "../../src/http/csv.ts";
import { testProject } from "../support/project.ts";

const UNSAFE = /[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/u;
const HOSTILE = "\u001b[31mAda\u001b]0;title\u0007\u009b2J\r\nLove\u0008\u202elace\u2028";

test("a name loses whole escape sequences, and keeps what its script needs", () => {
  expect(plainLine(HOSTILE)).toBe("Ada Lovelace ");
  for (const name of ["علی\u200cرضا", "👩\u200d💻 dev", "ශ්\u200dරී", "דנה\u200f (QA)", "Zoë [away]"])
    expect(oneLine(name, 50)).toBe(name);
});

test("no control character is left in a quotation, a CSV cell or printed JSON", () => {
  const text = fc.string({
    unit: fc.constantFrom(..."a[]0;m\\ \0\t\n\r\u0007\u001b\u007f\u0085\u009b\u2028\u202e\u2066"),
  });
  const holds = fc.property(text, (author) => {
    const [, cells = []] = parse(toCsv([{ author, to: { author } }]), { bom: true });
    const shown = [oneLine(author, 20), ...cells, ...inertCopy({ labels: [author] }).labels];
    expect(shown.join("")).not.toMatch(UNSAFE);
    expect(toInertJson(author)).not.toMatch(UNSAFE);
    expect(JSON.parse(toInertJson(author))).toBe(author);
  });
  fc.assert(holds, { seed: 2, numRuns: 300 });
});

test("an author is stored by the name that people see", async () => {
  const project = testProject();
  const rows = [{ author: HOSTILE, body: "It crashes" }];
  await project.importRows(rows);
  await project.call("intake", { author: "\u001b[2J\u0007", body: "It hangs" });
  expect((await project.call("signal list", {})).map(({ author }) => author)).toEqual(["Ada Lovelace", "unknown"]);
  expect(await project.importRows(rows)).toMatchObject({ unchanged: 1 });
});
