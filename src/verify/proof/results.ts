import type { Check, Proof, ProvenTest, TestOutcome } from "../../core/records/evidence.ts";
import { redact } from "../../system/redaction/index.ts";
import type { Failure, Report, TestResult } from "../runners/runner.ts";
import type { Suite } from "./detect.ts";
import type { FailedItem } from "./reasons.ts";

export interface TestRef {
  id: string;
  file: string;
  name: string;
}

/** One run's report, with its tests by id. Plain data, so that it can be kept for a later proof. */
export interface Results extends Omit<Report, "tests"> {
  tests: Map<string, TestRef & TestResult>;
  check: Check;
}

export interface ObservedTest extends TestRef, Pick<TestResult, "failure" | "readSource"> {
  outcome: TestOutcome;
}

/** Gives each test an id, and removes secrets from everything that the tests wrote. */
export async function indexReport(report: Report, check: Check): Promise<Results> {
  const tests: Results["tests"] = new Map();
  const uses = new Map<string, number>();
  for (const test of report.tests) {
    const name = await redact(test.name);
    const label = `${test.file} > ${name}`;
    const use = (uses.get(label) ?? 0) + 1;
    uses.set(label, use);
    const id = use === 1 ? label : `${label} (#${use})`;
    tests.set(id, { ...test, id, name, failure: test.failure && (await redactFailure(test.failure)) });
  }
  const fileErrors = new Map<string, Failure>();
  for (const [file, failure] of report.fileErrors) fileErrors.set(file, await redactFailure(failure));
  return { ...report, tests, fileErrors, check };
}

async function redactFailure({ cause, message }: Failure): Promise<Failure> {
  return { cause, message: await redact(message) };
}

/** What a run showed of one test. A test whose file did not load has failed for that reason. */
export function lookUpTest({ tests, fileErrors }: Results, { id, file, name }: TestRef): ObservedTest {
  const failure = fileErrors.get(file);
  return tests.get(id) ?? { id, file, name, outcome: failure ? "failed" : "absent", failure };
}

export function withOutcome({ tests }: Results, outcome: TestOutcome): ObservedTest[] {
  return [...tests.values()].filter((test) => test.outcome === outcome);
}

export function listTestFiles(tests: readonly Pick<TestRef, "file">[]): string[] {
  return [...new Set(tests.map(({ file }) => file))];
}

/** Whether a failure comes from what the product does, and not from missing code or a broken test. */
export function showsBehaviour(failure: Failure | undefined): boolean {
  return failure?.cause === "assertion" || failure?.cause === "product_error";
}

/** The files that fail outside any test in `after`, and did not in `before`. */
export function newFileErrors(before: Results | undefined, after: Results): Array<FailedItem & { file: string }> {
  return [...after.fileErrors]
    .filter(([file]) => !before?.fileErrors.has(file))
    .map(([file, failure]) => ({ id: file, file, failure }));
}

/** The command failed, though none of its tests did. */
export function failsUnexplained(results: Results): boolean {
  return results.check.exit_code !== 0 && results.fileErrors.size + withOutcome(results, "failed").length === 0;
}

/** Whether the run has a fault that belongs to no file, so that only running the whole suite can confirm it. */
export function hasWholeRunFault(results: Results): boolean {
  if (results.files.length === 0) return true;
  return failsUnexplained(results) || results.tampering.length > 0 || Boolean(results.failedSteps?.length);
}

/** The steps of the command, such as linters, that fail in `after` and did not in `before`. */
export function newFailedSteps(before: Results, after: Results): string[] {
  return (after.failedSteps ?? []).filter((step) => !before.failedSteps?.includes(step));
}

/** The signs of tampering with assertions that the later runs have and `before` does not. */
export function newTampering(before: Results, ...after: Results[]): string[] {
  const signs = new Set(after.flatMap(({ tampering }) => tampering));
  return [...signs].filter((sign) => !before.tampering.includes(sign));
}

/** The record of one test that a proof stores: its outcome on each side, and its failure message. */
export function provenTest(suite: Suite, role: ProvenTest["role"], base: ObservedTest, head: ObservedTest): ProvenTest {
  const { id, file, name } = head;
  const message = (head.failure ?? base.failure)?.message ?? null;
  const proven = { id, file, name, role, base: base.outcome, head: head.outcome, message };
  return suite.name ? { ...proven, suite: suite.name } : proven;
}

export function regressionTests({ tests }: Proof): ProvenTest[] {
  return tests.filter(({ role }) => role === "regression");
}
