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
  thanks: [
    "Not broken any more, thanks!",
    "It no longer crashes",
    "The bug was fixed, thanks",
    "I can't reproduce it now",
    "> If you still see it after updating, please tell us here.\nThanks",
    "@maintainer I updated to v1.0.1 and it works like a charm. Thank you so much for the quick fix! 🙏🏽",
    "Can confirm, the issue is gone :)",
    "不再閃退了，謝謝",
    "没问题了",
    "更新后已经正常了，感谢修复！",
    "已經修好了",
    "直りました。ありがとうございます！",
    "감사합니다",
    "¡Ya funciona, muchas gracias!",
    "Danke, funktioniert jetzt",
    "Спасибо, всё работает",
    "👍",
    "❤️ :tada:",
  ],
  unclear: [
    "I updated and get 1000 kV",
    "thanks! now I get 1000 kV",
    "Thanks, but…",
    "Thanks for nothing",
    "Thanks anyway",
    "Thanks :(",
    "Thanks 👎",
    "Fixed?",
    "Is it fixed",
    "Still broken?",
    "It worked before",
    "~~Works now~~",
    "No, problem",
    "+1",
    "ok",
    "I updated",
    "",
    "Thanks\n> Error: no such file",
    "Thanks\n```\nworks\n```",
    "![screenshot](https://example.com/a.png)",
    "https://example.com/thanks",
    "Thanks, the download link doesn't work",
    "Thanks, that works, but now the export crashes",
    "Thanks, I will tell you if it still fails",
    "It was still broken until I restarted. Works now",
    "It works now. I don't know why it didn't work before",
    "I will send a log once it happens again",
    "Thanks, now everything is gone",
    "It worked in 1.0.0",
    "It worked on 1.0",
    "It was working fine",
    "Everything was fine",
    "Thanks\nOn 1.0.1 I get 19.99, as I wrote:",
    "Confirmed on 1.0.1",
    "Where do I download it?",
    "我還沒更新",
    "試了新版本，結果沒有變化",
    "修好了嗎",
    "不可以了",
    "请修复，谢谢",
    "直りませんでした",
    "Gracias, no funciona",
    "Merci, ça marche pas",
    "Danke, funktioniert nicht",
    "Спасибо, не работает",
  ],
};

const POST = {
  title: "Links break",
  body: "It is fixed in v1.0.1. If you still see it after updating, please tell us here.",
};
const read = (verbatim_excerpt: string, more = {}) =>
  readAnswer({ title: "", evidence: [], verbatim_excerpt, ...more }, POST);

test("an answer is thanks or still broken only where it plainly says so", () => {
  for (const [expected, answers] of Object.entries(ANSWERS)) {
    for (const answer of answers) expect.soft(read(answer), answer).toBe(expected);
  }
});

test("the line that introduces a quotation of our post is not part of the answer", () => {
  expect(read("Thanks!\r\n\r\nOn Monday, Ada wrote:\r\n\r\n> It is fixed in v1.0.1.")).toBe("thanks");
});

test("a title or an attachment is part of the answer", () => {
  expect(read("Thanks", { title: "Re: Links break" })).toBe("thanks");
  expect(read("Thanks", { title: "Now the images are gone" })).toBe("unclear");
  expect(read("Thanks", { evidence: ["https://example.com/a.png"] })).toBe("unclear");
});

test("one unknown word, anywhere in thanks, has it read by a person", () => {
  const word = fc.constantFrom("not", "but", "still", "?", "19.99", "不", "但", "ない", "nicht", "😡");
  const property = fc.property(fc.constantFrom(...ANSWERS.thanks), word, fc.nat(), (thanks, extra, at) => {
    const words = thanks.split(" ");
    expect(read(words.toSpliced(at % (words.length + 1), 0, extra).join(" "))).not.toBe("thanks");
  });
  fc.assert(property, { seed: 4, numRuns: 500 });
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
