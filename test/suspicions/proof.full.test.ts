import { expect, test } from "vitest";
import { newTest, player, proven, summary, WRAP, WRAPS } from "../proof/playlist.ts";

const UNASKED = `export function shuffle(tracks, seed) {
  if (seed === undefined) throw new RangeError("no seed");
  return tracks.toSorted((a, b) => ((a.length * seed) % 7) - ((b.length * seed) % 7));
}`;
const HELPER = `function wrap(position, length) {
  if (!Number.isInteger(position)) throw new RangeError("not a position");
  return position >= length ? position - length : position;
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

test.concurrent("a helper that the fix calls is needed", async () => {
  expect(await suspicionsOf({ next: "wrap(index + 1, length)", extra: HELPER })).toEqual([]);
});

test.concurrent("tests that run the set-up's build say nothing about a hunk", async () => {
  const patch = {
    ...apart({ next: "wrap(index + 1, length)", extra: HELPER }),
    "test/wrap.test.js": String(newTest(WRAPS)["test/wrap.test.js"]).replace("../lib/", "../dist/"),
  };
  const { proof } = await proven(patch, { start: apart({}), checks: { setup: "cp -R lib dist" } });
  expect([summary(proof), proof.suspicions]).toEqual(["pass", []]);
});
