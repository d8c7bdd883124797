import { expect, test } from "vitest";
import { commandText } from "../../src/domain/reports/command-line.ts";
import { parseDeferral } from "../../src/stages/tracker/commands/deferral.ts";
import { fullText, listCases, parseCommand, parseIssueNumber } from "../../src/stages/tracker/commands/parse.ts";
import { Mistake } from "../../src/stages/tracker/commands/refusal.ts";

const NOW = { today: "2027-01-10", people: 2 };

test("only the start of a comment is a command", () => {
  expect(["/hearsay", "/Hearsay fix", "/hearsay\tfix"].map(commandText)).toEqual(["", " fix", "\tfix"]);
  expect([" /hearsay fix", "\r\n \r\n/hearsay fix"].map(commandText)).toEqual([" fix", " fix"]);
  const others = [
    "\n    /hearsay fix",
    "\t/hearsay fix",
    "/hearsayfix",
    "`/hearsay fix`",
    "/hearsay-bot fix",
    "/hearsay/cases/a.yaml",
  ];
  for (const text of [...others, "/hearsay.yaml is wrong", "/\u200bhearsay fix"])
    expect(commandText(text)).toBeUndefined();
});

test("a command's words end where its author's own do", () => {
  const mails = ["\r\nAm Montag schrieb Ada <\r\nada@example.com>:\r\n\r\n> Hi", "Sent from my phone"];
  for (const end of [...mails, "> quoted", "```", "-- ", "On Monday, Ada wrote:", "/hearsay fix", "<!-- unclosed"]) {
    const command = parseCommand(` Reject: Too old <!-- hidden -->\r\n\r\n1. Use v2\r\n${end}\r\n- Not this`);
    expect([command.name, fullText(command), listCases(command)]).toEqual([
      "reject",
      "Too old\n\n1. Use v2",
      ["Too old", "Use v2"],
    ]);
  }
});

test.for([
  ["", {}, ""],
  ["Not this year", {}, "Not this year"],
  ["until 2027-03-01: busy", { review_on: "2027-03-01" }, "busy"],
  ["30d", { review_on: "2027-02-09" }, ""],
  ["for 2 weeks, then look again", { review_on: "2027-01-24" }, "then look again"],
  ["a month", { review_on: "2027-02-09" }, ""],
  ["until more reports", { review_at_people: 3 }, ""],
  ["3 more reports", { review_at_people: 5 }, ""],
  ["until 10 people", { review_at_people: 10 }, ""],
  ["until v2.1 ships", { review_at_release: "v2.1" }, "ships"],
  ["until the next release", { review_at_release: "next" }, ""],
] as const)("defer %s", ([words, trigger, reason]) => {
  expect(parseDeferral(words, NOW)).toEqual({ trigger, reason });
});

test("a deferral that would never end, or end at once, is a mistake", () => {
  for (const words of ["2027-02-30", "2027-01-10", "1/2/2028", "0 days", "9999 years", "3 fortnights", "until spring"])
    expect(() => parseDeferral(words, NOW), words).toThrow(Mistake);
});

test("an original is an issue of the same repository", () => {
  const page = "https://forge.test/Acme/App/issues/3#issuecomment-1";
  const parse = (words: string) => parseIssueNumber(words, "acme/app", page);
  for (const words of [
    "#12",
    "12",
    "of #12.",
    "acme/app#12",
    "https://forge.test/acme/app/issues/12#issuecomment-9 yes",
  ])
    expect(parse(words), words).toBe(12);
  for (const words of ["", "#12a", "#1.5", "#12345678901", "acme/other#12", "https://other.test/acme/app/issues/12"])
    expect(parse(words), words).toBeUndefined();
});

test("whatever is typed gives clean words, and a deferral that lies ahead", () => {
  const seed = Number(process.env.HEARSAY_SEED ?? 1);
  let state = seed;
  const pieces = [
    ..."\n\r\t >-`#:\u001b\u202e",
    ..."until for 3 0 d weeks more reports 2027-02-01 <!-- --> - x".split(" "),
    " ",
    " ",
  ];
  const piece = () => {
    state = (state * 48_271) % 2_147_483_647;
    return pieces[state % pieces.length];
  };
  for (let round = 0; round < 2000; round++) {
    const text = ` defer ${Array.from({ length: round % 12 }, piece).join("")}`;
    const note = `seed ${seed}: ${JSON.stringify(text)}`;
    const command = parseCommand(text);
    expect(fullText(command), note).not.toMatch(/[^\P{Cc}\n]|\u202e|\n\s*>/u);
    for (const each of listCases(command)) expect(each, note).toMatch(/^\S[^\n]*$/);
    try {
      const { review_on = "9999", review_at_people = 3 } = parseDeferral(command.words, NOW).trigger;
      expect(review_on > NOW.today && review_at_people > NOW.people, note).toBe(true);
    } catch (error) {
      expect(error, note).toBeInstanceOf(Mistake);
    }
  }
});
