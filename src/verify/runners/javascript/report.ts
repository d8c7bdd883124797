import { relative } from "node:path";
import type { Cause, Failure, Report, RunRequest, TestResult } from "../runner.ts";
import { classifyError, classifyTypeError, type ProjectPaths } from "./causes.ts";
import { describeChain } from "./chain.ts";
import { withoutRandomValues } from "./names.ts";
import { isTestPath, toProjectPath } from "./paths.ts";
import { ofKind, type RecordOf, type RunRecord, readRecords, type ThrownError } from "./records.ts";

const UNFINISHED = ["testTimeoutFailure", "cancelledByParent", "testAborted", "parentAlreadyFinished", "timeout"];
/** Failures that look like an assertion's, but check nothing. `misuse` is a forbidden `.only` or an unmet `.fails`. */
const CAUSES = new Map<string, Cause>([
  ["noSnapshot", "missing"],
  ["misuse", "test_error"],
]);

export async function readReport(request: RunRequest): Promise<Report | undefined> {
  const records = await readRecords(request.scratch);
  if (!records || ofKind(records, "start").length === 0) return undefined;
  return { ...toReport(records, request), ...describeChain(request.scratch, records) };
}

export function toReport(records: RunRecord[], { root }: RunRequest): Report {
  const results = ofKind(records, "result");
  const files = new Set([...ofKind(records, "file"), ...results].map(({ file }) => relative(root, file)));
  const paths: ProjectPaths = { root, isTest: (path) => files.has(path) || isTestPath(path) };
  const reads = readsByTests(records, paths);
  const crashes = ofKind(records, "crash");

  const tests: TestResult[] = [];
  const fileErrors = new Map<string, Failure>();
  for (const result of results) {
    const { titles, outcome, failureType, isSuite } = result;
    const file = relative(root, result.file);
    // The base and the fix are in different folders, so the folder is removed from a test's name to let the two match.
    const name = withoutRandomValues(titles.join(" > ").replaceAll(`${root}/`, ""), result.file);
    if (titles.length > 0 && !isSuite) {
      const read = reads.find(
        (each) => each.file === result.file && (!each.test || listTestNames(result).includes(each.test)),
      );
      const failure = outcome === "failed" ? testFailure(result, tests.findLast(hasFailed), paths) : undefined;
      tests.push({ file, name, outcome, failure, readSource: read && relative(root, read.path) });
      continue;
    }
    // Node reports a file that declared no test, or exited early, as a pass. So only a file's own failure is recorded.
    if (outcome !== "failed" || failureType === "subtestsFailed") continue;
    const crash = crashes.find((each) => each.file === result.file);
    const failure = isSuite ? testFailure(result, undefined, paths) : fileFailure(result, crash?.error, paths);
    // A read at load can be what fails a file whose tests never get to run.
    const hasRead = reads.some((each) => each.file === result.file && !each.test);
    fileErrors.set(file, hasRead && failure.cause === "assertion" ? { ...failure, cause: "test_error" } : failure);
    // When a suite's hook fails, its tests are cancelled for that reason.
    for (const test of tests.filter((each) => each.file === file && each.name.startsWith(`${name} > `))) {
      if (test.failure?.cause === "unfinished") test.failure = failure;
    }
  }
  return { files: [...files], tests, fileErrors, tampering: listTampering(records, paths) };
}

/** A read outside any one test, such as in a hook, counts against the whole file. */
function readsByTests(records: RunRecord[], paths: ProjectPaths): RecordOf<"read">[] {
  const titles = new Set(ofKind(records, "result").flatMap(listTestNames));
  return ofKind(records, "read")
    .filter(({ by }) => classifyFile(by, paths) === "test")
    .map((read) => ({
      ...read,
      file: read.file ?? read.by,
      test: titles.has(read.test ?? "") ? read.test : undefined,
    }));
}

/** What a runner may call a test while it runs. Jest joins the titles, without that of the project. */
function listTestNames({ titles }: RecordOf<"result">): string[] {
  return [...titles, titles.join(" "), titles.slice(1).join(" ")];
}

function hasFailed({ outcome }: TestResult): boolean {
  return outcome === "failed";
}

function classifyFile(file: string | undefined, { root, isTest }: ProjectPaths): "test" | "product" | "other" {
  const path = toProjectPath(root, file);
  if (path === undefined) return "other";
  return isTest(path) ? "test" : "product";
}

function toFailure(error: ThrownError, paths: ProjectPaths): Failure {
  return { cause: classifyError(error, paths), message: error.message.replaceAll(`${paths.root}/`, "") };
}

function testFailure(result: RecordOf<"result">, lastFailed: TestResult | undefined, paths: ProjectPaths): Failure {
  const { error, failureType = "" } = result;
  // Subtests are reported just before their parent, which fails for their reason.
  if (failureType === "subtestsFailed" && lastFailed?.failure) {
    return lastFailed.readSource ? { ...lastFailed.failure, cause: "test_error" } : lastFailed.failure;
  }
  if (!error || UNFINISHED.includes(failureType)) return { cause: "unfinished", message: error?.message ?? "" };
  const failure = toFailure(error, paths);
  if (failureType === "types") return { ...failure, cause: classifyTypeError(error) };
  return { ...failure, cause: CAUSES.get(failureType) ?? failure.cause };
}

function fileFailure(
  { failureType = "", error }: RecordOf<"result">,
  crash: ThrownError | undefined,
  paths: ProjectPaths,
): Failure {
  if (crash) return toFailure(crash, paths);
  if (UNFINISHED.includes(failureType)) return { cause: "unfinished", message: "The file did not finish in time." };
  // node:test gives every failure a type, and knows no more of a file than its exit code.
  if (error && !failureType) return { ...toFailure(error, paths), cause: classifyError(error, paths, "test_error") };
  return { cause: "test_error", message: "The file's process ended with an error outside any test." };
}

/** Tests may wrap an assertion so long as it still fails. The product has no reason to touch one. */
function listTampering(records: RunRecord[], paths: ProjectPaths): string[] {
  const signs = ofKind(records, "tampering")
    .filter(({ by, isCertain }) => isCertain || classifyFile(by, paths) === "product")
    .map(({ by, action }) => `${toProjectPath(paths.root, by) ?? "Code in the test's process"} ${action}`);
  return [...new Set(signs)];
}
