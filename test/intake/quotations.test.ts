import { expect, test } from "vitest";
import { ClaimFinder } from "../../src/stages/intake/forgetting/claims.ts";
import { Forgotten } from "../../src/stages/intake/forgetting/forgotten.ts";

const SENTENCE = "I don't work at the marzipan factory by the northern harbour any more.";
const CHINESE = "我在北港的杏仁糖工厂上班，帐单导出之后就不见了";
const SHARED = [
  "### Describe the bug\nA clear and concise description of what the bug is.",
  "- [x] I have searched the Zircon tracker for an existing ticket",
  "TypeError: Cannot read properties of undefined (reading 'ledgerRows')\n    at sumRows (src/ledger/totals.js:41:9)\n    at renderCart (src/views/cart.js:12:3)",
  "```\nreplication halted whilst negotiating quorum with upstream peers\n```",
  'It says "certificate chain lacks a trusted anchor" and stops',
  "OS: Ubuntu 24.04\nBrowser: Vivaldi Snapshot\nShell: fish\nTerminal: Alacritty",
  "I have the same problem on my machine. Please let me know if you need any more information, thanks in advance!",
  "Tengo el mismo problema con la última versión, gracias de antemano",
  "我也遇到了同样的问题，请问有解决办法吗？谢谢",
  "same here",
  "+1",
];
const MESSAGE = { signal_id: "s-1", source: "forum", source_scope: "help", thread: "1", author: "Ann Lee", title: "" };

function eraserIn(thread: string) {
  const finder = new ClaimFinder();
  const verbatim_excerpt = [SENTENCE, CHINESE, "Café Zoë shut.", ...SHARED].join("\n\n");
  finder.addForgotten({ ...MESSAGE, verbatim_excerpt, created_at: "2026-10-20T09:00:00.000Z" });
  return new Forgotten((key) => finder.claims.get(key)).eraserFor({ ...MESSAGE, thread, verbatim_excerpt: "" });
}

test.for([
  [`> ${SENTENCE}\n\nMine`, "> [erased].\n\nMine"],
  ["> > I don’t work at the\n> > marzipan factory by\n> > the northern harbour\nMine", "> > [erased]\nMine"],
  [`Mine\n\nOn Monday, Bo wrote:\nat the marzipan factory by`, "Mine\n\nOn Monday, Bo wrote:\n[erased]"],
  [
    '[quote="bo, post:1"]\nwork at the marzipan factory\n[/quote]\nMine',
    '[quote="bo, post:1"]\n[erased]\n[/quote]\nMine',
  ],
  [
    "<blockquote>I don&#39;t work at<br>the <b>marzipan</b></blockquote>Mine",
    "<blockquote>[erased]</b></blockquote>Mine",
  ],
  ["&gt; dont work at the marzipan\nMine", "&gt; [erased]\nMine"],
  [">>> Look\nat the marzipan factory by", ">>> Look\n[erased]"],
  ["She said “at the MARZIPAN factory by”, so", "She said “[erased]”, so"],
  ["She said 'at the marzipan factory by', so", "She said '[erased]', so"],
  ["so the marzipan-factory, by the northern harbour, is shut", "so [erased], is shut"],
  ["> I don't work at the marzipan factory … harbour\nMine", "> [erased]\nMine"],
  ["> cafe zoe shut\nMine", "> [erased]\nMine"],
  ["他说在北港的杏仁糖\n工厂上班很累", "他说[erased]很累"],
  ["他说「杏仁糖工厂」很远", "他说「[erased]」很远"],
])("%j is a quotation, in the thread or out of it", ([text, blanked]) => {
  expect([eraserIn("1")(text), eraserIn("2")(text)]).toEqual([blanked, blanked]);
});

test.for([...SHARED, SHARED.join("\n\n"), 'I get "Cannot read properties of undefined" too'])(
  "%j is its later writer's own",
  (text) => {
    expect([eraserIn("1")(text), eraserIn("2")(text)]).toEqual([text, text]);
  },
);

test("a pasted log goes where it is quoted in the thread, and stays beside a quotation", () => {
  const log = "replication halted whilst negotiating quorum with upstream peers";
  expect(eraserIn("1")(`> ${log}\nWhy?`)).toBe("> [erased]\nWhy?");
  expect(eraserIn("2")(`> ${log}\nWhy?`)).toBe(`> ${log}\nWhy?`);
  expect(eraserIn("1")(`> ${SENTENCE}\n${log}`)).toBe(`> [erased].\n${log}`);
});

test("the writer's name goes from their own thread only", () => {
  expect([eraserIn("1")("Thanks, ann lee!"), eraserIn("2")("Thanks, Ann Lee!")]).toEqual([
    "Thanks, [erased]!",
    "Thanks, Ann Lee!",
  ]);
});
