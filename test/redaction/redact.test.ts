import fc from "fast-check";
import { expect, test } from "vitest";
import { containsKeyOrToken, redact, redactSecrets } from "../../src/system/redaction/index.ts";
import { ORDINARY } from "./ordinary.ts";
import { PLACES, random, SECRETS } from "./secrets.ts";

const report = (text: string) => `It crashes.\n${text}\nThanks`;
const withoutNotes = (text: string) => text.replace(/\[redacted: [^\]]+\]/g, "\0");

async function expectGone(sample: string, seed: string) {
  const marked = report(sample.replaceAll("§", `⟦${random(24, seed)}⟧`));
  const safe = await redact(marked.replace(/[⟦⟧]/g, ""));
  const around = marked.replace(/⟦[^⟧]*⟧/g, "\0");
  const pieces = [...marked.matchAll(/⟦([^⟧]*)⟧/g)].flatMap(([, secret]) => secret.match(/.{3,4}/gs) ?? []);
  const left = pieces.filter((piece) => withoutNotes(safe).includes(piece) && !around.includes(piece));
  expect(left, safe).toEqual([]);
  expect(safe).toMatch(/^It crashes\.\n.*\[redacted: .*\nThanks$/s);
  expect(await redact(safe)).toBe(safe);
}

test.each(PLACES)("removes a generated value from %j", async (place) => {
  for (const seed of ["a", "b", "c"]) await expectGone(place, seed + place);
});

test.each(SECRETS.map((sample, index) => [index, sample]))("removes the whole of sample %i", async (_, sample) => {
  await expectGone(sample, sample);
});

test.each(ORDINARY)("leaves %j", async (text) => {
  expect(await redact(report(text))).toBe(report(text));
});

test.each([
  ["Server=db;Password=%;Encrypt=true", "Server=db;Password=[redacted: password];Encrypt=true"],
  ["/?token=%&page=2", "/?token=[redacted: secret]&page=2"],
  ["Cookie: lang=en; id=%; tz=UTC", "Cookie: lang=en; id=[redacted: cookie]; tz=UTC"],
  ["密碼：“%”，登不進去（急）", "密碼：“[redacted: password]”，登不進去（急）"],
  ["(my token is %) and it hangs", "(my token is [redacted: secret]) and it hangs"],
  ["TOKEN=%\nDEBUG=\nPORT=80", "TOKEN=[redacted: secret]\nDEBUG=\nPORT=80"],
])("takes only the value from %j", async (text, expected) => {
  expect(await redact(text.replace("%", random(24)))).toBe(expected);
});

test("characters that nobody sees hide no secret, and otherwise stay", async () => {
  const match = (word: string) => `\x1b[01;31m\x1b[K${word}\x1b[m\x1b[K`;
  expect(await redact(`DB_${match("PASS")}WORD=swordfish`)).toBe("DB_PASSWORD=[redacted: password]");
  expect(await redact("pass\u200bword: hunter2")).toBe("password: [redacted: password]");
  expect(await redact(`jo@${match("example")}.com`)).toBe("[redacted: e-mail address]");
  const ordinary = `${match("error")}: 👩\u200d💻\r\n`;
  expect(await redact(ordinary)).toBe(ordinary);
});

test("removes the end of a secret of any length", async () => {
  expect(await redact(`token=${random(500).repeat(40)} fails`)).toBe("token=[redacted: secret] fails");
});

test("finds a token whatever surrounds it", async () => {
  const property = fc.asyncProperty(fc.string({ unit: "grapheme" }), fc.string(), async (before, after) => {
    expect(await redact(`${before}ghp_${random(36)}${after}`)).not.toContain(random(36));
  });
  await fc.assert(property, { seed: 1, numRuns: 200 });
});

test("redacting twice changes nothing, however samples are cut and joined", async () => {
  const samples = [...PLACES, ...SECRETS, ...ORDINARY].map((text) =>
    text.replace(/[⟦⟧]/g, "").replaceAll("§", random(24)),
  );
  const piece = fc
    .tuple(fc.constantFrom(...samples), fc.nat(20), fc.nat(80), fc.constantFrom("", " ", "\n", ": ", ", ", '"'))
    .map(([text, start, length, glue]) => text.slice(start % 2 ? start : 0).slice(0, length) + glue);
  const property = fc.asyncProperty(fc.array(piece, { maxLength: 8 }), async (pieces) => {
    const safe = await redact(pieces.join(""));
    expect(await redact(safe)).toBe(safe);
  });
  await fc.assert(property, { seed: 1, numRuns: 500 });
});

test("program output keeps its contacts and its unnamed ids", async () => {
  const output = `jo@example.com made ${random(40)}`;
  expect(await redactSecrets(output)).toBe(output);
});

test("code may hold a test's password, but not a key", async () => {
  expect(await containsKeyOrToken(`login({ password: "hunter2", token: "${random(24)}" })`)).toBe(false);
  expect(await containsKeyOrToken(`const key = "ghp_${random(36)}";`)).toBe(true);
});
