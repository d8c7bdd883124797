import { z } from "zod";
import type { Failure, TestResult } from "../runner.ts";
import { findCrash, reportedFailure } from "./causes.ts";

/** A line of `go test -json`. Without `Test`, it is about the whole package. */
export const Event = z.object({ Action: z.string(), Test: z.string().optional(), Output: z.string().optional() });
type Event = z.infer<typeof Event>;

const OUTCOMES = new Map<string, TestResult["outcome"]>([
  ["pass", "passed"],
  ["fail", "failed"],
  ["skip", "skipped"],
]);

interface Progress {
  output: string;
  outcome?: TestResult["outcome"];
}

/** What one start of a package's test program showed. */
export interface Run {
  tests: Array<Omit<TestResult, "file">>;
  /** The package failed, and no test is to blame. */
  error?: Failure;
  /** A test started or ended twice, or ended without starting, so some result was printed by the code under test. */
  isForged: boolean;
}

export function readRun(events: readonly Event[], root: string): Run {
  const started = new Map<string, Progress>();
  let isForged = false;
  for (const { Action, Test, Output = "" } of events) {
    if (Test === undefined) continue;
    if (Action === "run") {
      isForged ||= started.has(Test);
      started.set(Test, { output: "" });
    }
    const progress = started.get(Test);
    const outcome = OUTCOMES.get(Action);
    if (outcome) isForged ||= !progress || progress.outcome !== undefined;
    if (!progress) continue;
    progress.output += Output;
    if (outcome && progress.outcome !== "failed") progress.outcome = outcome;
  }

  const output = events.map(({ Output = "" }) => Output).join("");
  const hasFailed = events.some(({ Action, Test }) => Action === "fail" && Test === undefined);
  const reachedEnd = /^(PASS|FAIL)$/m.test(output);
  const crash =
    hasFailed && !reachedEnd ? (findCrash(output, root) ?? exitFailure(output, "product_error")) : undefined;
  const crashedTest = crash && findCrashedTest(events);
  const tests = [...started].flatMap(([name, { outcome, output: own }]): Run["tests"] => {
    if (crashedTest && outcome !== "passed" && `${crashedTest}/`.startsWith(`${name}/`)) {
      return [{ name, outcome: "failed", failure: crash }];
    }
    if (outcome === "failed") return [{ name, outcome, failure: reportedFailure(own, root) }];
    return outcome && (hasFailed || reachedEnd) ? [{ name, outcome }] : [];
  });

  const failed = tests.filter(({ outcome }) => outcome === "failed");
  // A test that failed only through a subtest has that one's cause.
  for (const test of failed.toReversed()) {
    if (test.failure?.message) continue;
    test.failure = failed.find(({ name }) => name.startsWith(`${test.name}/`))?.failure ?? test.failure;
  }
  if (!hasFailed || failed.length > 0) return { tests, isForged };
  return { tests, isForged, error: findCrash(output, root) ?? exitFailure(output, "test_error") };
}

function exitFailure(output: string, cause: Failure["cause"]): Failure {
  return { cause, message: `The test program exited with an error: ${output.slice(-500).trim()}` };
}

/** A panic fails its test and then each parent, so the test that crashed is the deepest among the last events. */
function findCrashedTest(events: readonly Event[]): string | undefined {
  let crashedTest: string | undefined;
  for (const { Action, Test } of events) {
    if (Test === undefined) continue;
    if (Action === "pass" || Action === "skip") crashedTest = Test.split("/").slice(0, -1).join("/") || undefined;
    else if (!crashedTest?.startsWith(`${Test}/`)) crashedTest = Test;
  }
  return crashedTest;
}
