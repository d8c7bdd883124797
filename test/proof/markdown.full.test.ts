import { readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import type { Proof } from "../../src/core/records/evidence.ts";
import { proofAsMarkdown } from "../../src/core/wording/evidence-markdown.ts";
import { notRun } from "../../src/verify/execute.ts";
import { cli } from "../support/cli.ts";
import { commit, folder, repository } from "../support/repository.ts";
import { FIX, newTest, START, WRAPS } from "./playlist.ts";

function proofSaying(text: string): Proof {
  const skipped = notRun({ name: text, command: text, revision: "b" }, text);
  return {
    verdict: "fail",
    base: "a",
    head: "b",
    reasons: [{ code: "not_red", verdict: "fail", message: text }],
    suspicions: [{ code: "rigged", message: text }],
    tests: [{ id: text, file: text, name: text, role: "regression", base: "failed", head: "passed", message: text }],
    changed_expectations: [{ id: text, file: text, kind: "corrected", before: text, after: text }],
    waived: [{ code: "tests_removed", reason: text }],
    notes: [text],
    checks: [skipped, { ...skipped, result: "pass", log: text }],
    test_files: [],
  };
}

/** What is left to render once code blocks, table cells that are one code span, and escaped titles are gone. */
const outsideCode = (markdown: string) =>
  markdown
    .replace(/^(`{3,})text\n[\s\S]*?\n {0,3}\1`* *$/gm, "")
    .replace(/<code>[^<>\n]*<\/code>/g, "")
    .split(/(?<!\\)\||\n/)
    .map((cell) => cell.replace(/^ ?(`+)(?!`).*?(?<!`)\1(?!`)/, ""))
    .join("|");

test("nothing that a test writes gets out of its code span or block", () => {
  const piece = fc.constantFrom("`", "```", "\n", "\r", "|", "\\", " ", "</details>", "<img>", "@all", " Fixes #1");
  fc.assert(
    fc.property(fc.array(piece), (pieces) => {
      const markdown = proofAsMarkdown(proofSaying(`x${pieces.join("")}@all`));
      expect(outsideCode(markdown)).toBe(outsideCode(proofAsMarkdown(proofSaying("plain"))));
      expect(markdown).not.toContain("Fixes #1");
    }),
    { seed: 1, numRuns: 300 },
  );
});

test("prove writes Markdown, shows logs, and says when it used the cache", async () => {
  const dir = repository({ ...START, "README.md": folder(), "hearsay.yaml": "checks: { required: [echo linted] }" });
  commit(dir, { ...FIX, ...newTest(WRAPS) });
  const file = join(folder(), "proof.md");
  const prove = (...flags: string[]) => cli(dir, "prove", "--base", "HEAD~", ...flags);

  expect((await prove("--logs")).stdout).toMatch(/required check\n +linted/);
  expect((await prove("--markdown", file)).stdout).toContain("Cached results date from");
  for (const words of ["## Proof: pass", "`test/wrap.test.js > wraps`", "| cached |", "```text\nlinted\n```"]) {
    expect(readFileSync(file, "utf8")).toContain(words);
  }

  const [lead] = readFileSync(file, "utf8").split("<details>");
  expect(lead).toMatch(/1 test went from failing to passing.*wraps` \| red \| green/s);
  expect(lead).not.toMatch(/exit 1|old source/);

  const { status, stdout, stderr } = await prove("--no-cache", "--markdown", join(file, "inside"));
  expect([status, stdout.includes("Proof: pass"), stdout.includes("Cached")]).toEqual([2, true, false]);
  expect(stderr).toContain("Cannot write");
});
