import { relative } from "node:path";
import type { Failure, Report, RunRequest, TestResult } from "../runner.ts";
import { causeOf, type Layout } from "./causes.ts";
import { isTestPath, ownPath } from "./paths.ts";
import { type RecordOf, type RunRecord, readRecords, type ThrownError } from "./records.ts";

const UNFINISHED = ["testTimeoutFailure", "cancelledByParent", "testAborted", "parentAlreadyFinished"];

export async function readReport({ root, scratch }: RunRequest): Promise<Report | undefined> {
  const records = await readRecords(scratch);
  if (!records) return undefined;
  const results = ofKind(records, "result");
  const files = new Set([...ofKind(records, "file"), ...results].map(({ file }) => relative(root, file)));
  const layout: Layout = { root, isTest: (path) => files.has(path) || isTestPath(path) };
  const reads = ofKind(records, "read").filter(({ by }) => ownerOf(by, layout) === "test");
  const crashes = ofKind(records, "crash");

  const tests: TestResult[] = [];
  const fileErrors = new Map<string, Failure>();
  for (const result of results) {
    const { titles, outcome, failureType, isSuite } = result;
    const file = relative(root, result.file);
    if (failureType === "subtestsFailed" && (isSuite || titles.length === 0)) continue;
    if (titles.length === 0) {
      // Node reports a file that declared no test, or exited early, as one passing test.
      const crash = crashes.find((each) => each.file === result.file);
      if (outcome === "failed") fileErrors.set(file, crash ? failureOf(crash.error, layout) : exitFailure(result));
    } else if (!isSuite || outcome === "failed") {
      const read = reads.find((each) => each.file === result.file && (!each.test || titles.includes(each.test)));
      const failure = outcome === "failed" ? testFailure(result, tests.findLast(hasFailed), layout) : undefined;
      tests.push({ file, name: titles.join(" > "), outcome, failure, readSource: read && relative(root, read.path) });
    }
  }
  return { files: [...files], tests, fileErrors, tampering: tamperingIn(records, layout) };
}

function ofKind<Kind extends RunRecord["kind"]>(records: RunRecord[], kind: Kind): RecordOf<Kind>[] {
  return records.filter((record): record is RecordOf<Kind> => record.kind === kind);
}

function hasFailed({ outcome }: TestResult): boolean {
  return outcome === "failed";
}

function ownerOf(file: string | undefined, { root, isTest }: Layout): "test" | "product" | "other" {
  const path = ownPath(root, file);
  if (path === undefined) return "other";
  return isTest(path) ? "test" : "product";
}

function failureOf(error: ThrownError, layout: Layout): Failure {
  return { cause: causeOf(error, layout), message: error.message.replaceAll(`${layout.root}/`, "") };
}

function testFailure(result: RecordOf<"result">, lastFailed: TestResult | undefined, layout: Layout): Failure {
  const { error, failureType = "" } = result;
  // Subtests are reported just before their parent, which fails for their reason.
  if (failureType === "subtestsFailed" && lastFailed?.failure) {
    return lastFailed.readSource ? { ...lastFailed.failure, cause: "test_error" } : lastFailed.failure;
  }
  if (!error || UNFINISHED.includes(failureType)) return { cause: "unfinished", message: error?.message ?? "" };
  return failureOf(error, layout);
}

function exitFailure({ failureType = "" }: RecordOf<"result">): Failure {
  if (UNFINISHED.includes(failureType)) return { cause: "unfinished", message: "The file did not finish in time." };
  return { cause: "test_error", message: "The file's process ended with an error outside any test." };
}

/** Tests may wrap an assertion so long as it still fails. The product has no reason to touch one. */
function tamperingIn(records: RunRecord[], layout: Layout): string[] {
  const signs = ofKind(records, "tampering")
    .filter(({ by, toothless }) => toothless || ownerOf(by, layout) === "product")
    .map(({ by, target }) => `${ownPath(layout.root, by) ?? "Code in the test's process"} replaces ${target}`);
  return [...new Set(signs)];
}
