import type { TestResult } from "../runner.ts";

const RESULT_LINE = /test (\S{1,500}(?: - [^\n]{1,500}?)?) \.\.\. (ignored)?/g;
const SUMMARY = /^test result: \w+\. (\d+) passed; (\d+) failed; (\d+) ignored/gm;
const MODE = / - (should panic|compile fail|compile)$/;

export interface PrintedTest {
  name: string;
  outcome: TestResult["outcome"];
  /** What a failed test wrote. */
  output: string;
}

/**
 * Reads what one test program printed, or nothing if it stopped early. Tests can print too, so failures are taken
 * from the list at the very end, and the lines before it have to add up to the last summary.
 */
export function readLibtest(text: string): { tests: PrintedTest[]; addsUp: boolean } | undefined {
  const summary = [...text.matchAll(SUMMARY)].at(-1);
  if (!summary) return undefined;
  const [passed = 0, failed = 0, ignored = 0] = summary.slice(1).map(Number);
  const body = text.slice(0, summary.index);
  const listAt = failed > 0 ? body.lastIndexOf("\nfailures:\n") : body.length;
  const failures = new Set(body.slice(listAt).match(/(?<=^ {4}).+/gm));
  const [progress = "", ...details] = body.slice(0, listAt).split(/^---- (.+) stdout ----\n/m);
  const outputs = new Map(details.flatMap((name, index) => (index % 2 ? [] : [[name, details[index + 1] ?? ""]])));

  const lines = [...progress.matchAll(RESULT_LINE)];
  const outcomes = new Map<string, PrintedTest["outcome"]>();
  for (const [, name = "", isIgnored] of lines) outcomes.set(name.replace(MODE, ""), isIgnored ? "skipped" : "passed");
  for (const name of failures) outcomes.set(name, "failed");

  const tests = [...outcomes].map(([name, outcome]) => ({ name, outcome, output: outputs.get(name) ?? "" }));
  // Parallel tests end in any order, and doc tests that share a name are told apart by their place.
  tests.sort((one, other) => one.name.localeCompare(other.name, "en", { numeric: true }));
  const announced = Number(text.match(/^running (\d+) tests?$/m)?.[1]);
  const total = passed + failed + ignored;
  return { tests, addsUp: [lines.length, tests.length, announced].every((count) => count === total) };
}
