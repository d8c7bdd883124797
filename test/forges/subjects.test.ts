import fc from "fast-check";
import { expect, test } from "vitest";
import { parseClosedIssues } from "../../src/adapters/forges/closing-words.ts";
import { learnConvention } from "../../src/core/subjects/convention.ts";
import { withoutClosedIssues, writeSubject } from "../../src/core/subjects/write.ts";

const subject = (history: string[], words: string, nearby: string[] = []) =>
  writeSubject(learnConvention(history), { kind: "bug", words, files: ["src/slug/index.js"], nearby });

test.each([
  [[], "Replace every space"],
  [["tidy the router", "add a cache", "Release 1.2.0"], "replace every space"],
  [["feat: add a cache", "fix: stop a crash", "Merge branch 'a'"], "fix: replace every space"],
  [["feat: add slugs", "Initial commit"], "fix: replace every space"],
  [["feat(cache): Add it", "fix(router): Stop a crash"], "fix(slug): Replace every space"],
  [["router: tidy", "docs: mend a link", "cache: add it"], "slug: replace every space"],
  [["[router] Tidy", "[cache] Add it"], "[slug] Replace every space"],
  [["BUG: stop a crash", "ENH: add a cache", "MAINT: tidy"], "BUG: replace every space"],
  [["ACME-12: Add a cache", "ACME-13: Tidy"], "Replace every space"],
])("after %j comes %j", (history, expected) => {
  expect(subject(history, "Replaced every space. It took a global pattern.")).toBe(expected);
});

test("the area is what the project has called those files", () => {
  expect(subject(["router: tidy", "cache: add it"], "Trim it", ["docs: a", "links: b"])).toBe("links: trim it");
});

test.each([
  ["fix(slug): trim the title (closes #12) [skip ci]", "Trim the title"],
  ["WIP: This patch dropped the cache, fixes acme/slugs#3 and #4", "Drop the cache"],
  ["toSlug now trims, e.g. tabs", "toSlug now trims, e.g. tabs"],
  [
    "Use a global pattern for the spaces in a title, so that a long one gives a link that works",
    "Use a global pattern for the spaces in a title",
  ],
])("%j becomes %j", (words, expected) => expect(subject([], words)).toBe(expected));

test("no words make a subject long or of two lines, and none close an issue", () => {
  const pieces = [
    "fix",
    "Closes",
    "resolved:",
    " ",
    " ",
    "\n",
    "\t",
    "#1",
    "a/b#2",
    "[skip ci]",
    "(",
    ")",
    ".",
    "word",
  ];
  const words = fc.array(fc.constantFrom(...pieces), { maxLength: 40 }).map((parts) => parts.join(""));
  const histories = fc.constantFrom([], ["fix: a", "feat: b"], ["Fix: a", "Fix: b", "Add: c"]);
  const property = fc.property(histories, words, (history, text) => {
    const written = subject(history, text);
    expect(written).toMatch(/^.{0,72}$/);
    expect(parseClosedIssues(`${written}\n${withoutClosedIssues(text)}`, "a/b")).toEqual([]);
  });
  fc.assert(property, { seed: 3, numRuns: 500 });
});
