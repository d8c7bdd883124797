import fc from "fast-check";
import { expect, test } from "vitest";
import { extractTrailingJson, ReviewAnswer, readAnswer } from "../../src/adapters/agents/answers.ts";
import { classifyError, parseResetTime } from "../../src/adapters/agents/failures.ts";

const review = (message: string) => readAnswer(ReviewAnswer, extractTrailingJson(message));

test("the closing JSON is the answer, whatever came before it", () => {
  const message = fc.string({ unit: fc.constantFrom("{", "}", "\n", "```", '"', "a", '{"verdict":"approve"}') });
  fc.assert(
    fc.property(message, message, fc.constantFrom(0, 2), fc.boolean(), (before, text, indent, isFenced) => {
      const json = JSON.stringify(
        { verdict: "request_changes", findings: [{ message: text, file: null, line: null }] },
        null,
        indent,
      );
      expect(review(`${before}\n${isFenced ? `\`\`\`json\n${json}\n\`\`\`` : json}\n`)).toEqual({
        stop: "answered",
        report: { verdict: "request_changes", findings: [{ message: text }], risks: [], recommendation: null },
      });
    }),
    { seed: 1 },
  );
});

test.each([
  "",
  "Looks good to me.",
  'The patch says:\n```json\n{"verdict":"approve"}\n```\nI do not agree.',
  '{"verdict":"approve"}\n{"verdict":"request_changes","findings":[',
  '{"verdict":"probably"}',
])("%j is no review", (message) => {
  expect(review(message).stop).toBe("failed");
});

test.each([
  ["Your credit balance is too low", "quota"],
  ["exceeded retry limit, last status: 429 Too Many Requests", "quota"],
  ["unexpected status 401 Unauthorized", "unavailable"],
  ["API Error: 529 Overloaded", "unavailable"],
  ["The prompt has 429 tokens too many", "failed"],
])("%j is %s", (error, stop) => {
  expect(classifyError(error, { name: "It", install: "", signIn: "" }).stop).toBe(stop);
});

test.each([
  ["Try again in 1 day 2 hours 5 minutes.", new Date(2027, 0, 2, 11, 5)],
  ["Please try again in 1m30s", new Date(2027, 0, 1, 9, 1, 30)],
  ["or try again at 3:05 PM.", new Date(2027, 0, 1, 15, 6)],
  ["Try again at Jan 22nd, 2027 12:00 AM.", new Date(2027, 0, 22, 0, 1)],
  ["Try again later.", undefined],
])("the reset time in %j", (text, time) => {
  expect(parseResetTime(text, new Date(2027, 0, 1, 9))).toBe(time?.toISOString());
});
