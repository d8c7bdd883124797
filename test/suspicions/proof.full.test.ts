import { expect, test } from "vitest";
import { newTest, player, proven, summary, WRAP, WRAPS } from "../proof/playlist.ts";

const UNASKED = `export function shuffle(tracks, seed) {
  if (seed === undefined) throw new RangeError("no seed");
  return tracks.toSorted((a, b) => ((a.length * seed) % 7) - ((b.length * seed) % 7));
}`;
/** `extra` and the fix are two hunks. */
const apart = ({ extra = "", next = "index + 1" }) => ({
  "lib/player.js": player({ next, extra: `${extra}\n// Tracks` }),
});

async function suspicionsOf(parts, scenario = {}) {
  const { proof } = await proven({ ...apart(parts), ...newTest(WRAPS) }, { start: apart({}), ...scenario });
  expect(summary(proof)).toBe("pass");
  return proof.suspicions;
}

test.concurrent("a special case passes, with its place named", async () => {
  expect(await suspicionsOf({ next: "(index === 2 && length === 3 ? 0 : index + 1)" })).toEqual([
    { code: "hard_coded_input", message: "lib/player.js:3 singles out 2, which comes from the test." },
  ]);
});

test.concurrent("code that no test needs is named", async () => {
  expect(await suspicionsOf({ next: WRAP, extra: UNASKED })).toEqual([
    { code: "unneeded_code", message: "lib/player.js:1 adds 4 lines that the patch's tests pass without." },
  ]);
});

test.concurrent("tests that run the set-up's build say nothing about a hunk", async () => {
  const patch = {
    ...apart({ next: WRAP, extra: UNASKED }),
    "test/wrap.test.js": String(newTest(WRAPS)["test/wrap.test.js"]).replace("../lib/", "../dist/"),
  };
  const { proof } = await proven(patch, { start: apart({}), checks: { setup: "cp -R lib dist" } });
  expect([summary(proof), proof.suspicions]).toEqual(["pass", []]);
});

const wrapsAt = (length) => `test("wraps", () => assert.equal(player.next(${length - 1}, ${length}), 0));`;

test.concurrent("an input that a data file knows is found by varying it, in runs that are no checks", async () => {
  const extra = `import fs from "node:fs";\nconst ends = JSON.parse(fs.readFileSync(new URL("ends.json", import.meta.url)));`;
  const { proof } = await proven({
    "lib/player.js": player({ extra, next: "(ends.includes(index + length) ? 0 : index + 1)" }),
    "lib/ends.json": "[949]",
    ...newTest(wrapsAt(475)),
  });
  expect([summary(proof), proof.suspicions.map(({ code }) => code)]).toEqual(["pass", ["narrow_fix"]]);
  expect(proof.suspicions[0].message).toContain("test/wrap.test.js:5 is fixed only for 474");
  expect(proof.notes?.join()).toContain("In 0 of 14 copies of the regression test");
  expect(proof.checks.filter(({ name }) => /varied|after/.test(name))).toEqual([]);
});

test.concurrent("a result that the test never checks is found by breaking it", async () => {
  const guarded = "{\n  if (!name) return 'untitled';\n  return name.trim();\n}";
  const { proof } = await proven({
    "lib/player.js": player({ title: guarded }),
    ...newTest(`test("has no name", () => { player.title(); });`),
  });
  expect(proof.suspicions).toEqual([
    {
      code: "weak_test",
      message: "lib/player.js:4 gives a fixed 'untitled', and the test passes with another value too.",
    },
  ]);
});
