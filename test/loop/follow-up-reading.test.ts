import fc from "fast-check";
import { expect, test } from "vitest";
import { compareToRelease } from "../../src/core/parse/versions.ts";
import { readAnswer } from "../../src/stages/grouping/answer-reading.ts";

const ANSWERS = {
  still_broken: [
    "Still broken.",
    "no still broken",
    "No the problem persists",
    "Thanks, but it still doesn’t work on 1.0.1",
    "I updated and get the same error",
    "This is not fixed",
    "It crashed again today",
    "It doesn't work any more",
    "I can still reproduce it",
    "It still fails if the title is long",
    "The problem persists",
    "謝謝，但更新後還是壞的",
    "还是不行",
    "問題沒有解決",
    "更新后仍然会闪退",
    "又出現了",
  ],
  content: [
    "Not broken any more, thanks!",
    "It no longer crashes",
    "I can't reproduce it now",
    "Still works fine",
    "It hasn't happened again",
    "> If you still see it after updating, please tell us here.\nThanks",
    "Thanks, I will tell you if it still fails",
    "It was still broken until I restarted. Works now",
    "不再閃退了，謝謝",
    "没问题了",
    "已經修好了",
  ],
  unclear: ["Thanks, that works, but now the export crashes", "Where do I download it?", "我還沒更新"],
};

test("an answer is read for whether the problem is still there", () => {
  for (const [expected, answers] of Object.entries(ANSWERS)) {
    for (const answer of answers)
      expect.soft(readAnswer({ title: "", verbatim_excerpt: answer }), answer).toBe(expected);
  }
});

test.each([
  ["1.9.0", "v1.10.0", -1],
  ["1.10", "v1.9.3", 1],
  ["2.1", "app2@2.1.0", 0],
  ["2.0.0-rc.2", "v2.0.0", -1],
  ["2.0.0rc10", "v2.0.0-rc.9", 1],
  ["2.0.0-beta.3", "v2.0.0-rc.1", -1],
  ["2.0.0+build.5", "v2.0.0", 0],
  ["41", "r42", -1],
  ["2.1", "v2.1.3", undefined],
  ["4521", "v2.1.3", undefined],
  ["unknown", "v1.0.0", undefined],
  ["1.0.0", "stable", undefined],
])("%s against the release %s", (reported, release, order) => {
  expect(compareToRelease(reported, release)).toBe(order);
});

test("swapping two full versions reverses their order", () => {
  const version = fc
    .tuple(fc.nat(11), fc.nat(2), fc.nat(2), fc.constantFrom("", "-rc.1", "-rc.10", "-beta", "+7"))
    .map(([major, minor, patch, rest]) => `${major}.${minor}.${patch}${rest}`);
  const property = fc.property(version, version, (a, b) => {
    expect(Number(compareToRelease(a, b)) + Number(compareToRelease(b, a))).toBe(0);
  });
  fc.assert(property, { seed: 5 });
});
