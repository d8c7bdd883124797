import { z } from "zod";
import type { Failure, TestResult } from "../runner.ts";
import { crashIn, reportedFailure } from "./causes.ts";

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
  /** Some result is not the testing package's own. */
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
  const crash = hasFailed && !reachedEnd ? (crashIn(output, root) ?? exitIn(output, "product_error")) : undefined;
  const culprit = crash && culpritOf(events);
  const tests = [...started].flatMap(([name, { outcome, output: own }]): Run["tests"] => {
    if (culprit && outcome !== "passed" && `${culprit}/`.startsWith(`${name}/`)) {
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
  return { tests, isForged, error: crashIn(output, root) ?? exitIn(output, "test_error") };
}

function exitIn(output: string, cause: Failure["cause"]): Failure {
  return { cause, message: `The test program exited with an error: ${output.slice(-500).trim()}` };
}

/** A panic fails its test and then each parent, so the culprit is the deepest of the last tests heard from. */
function culpritOf(events: readonly Event[]): string | undefined {
  let culprit: string | undefined;
  for (const { Action, Test } of events) {
    if (Test === undefined) continue;
    if (Action === "pass" || Action === "skip") culprit = Test.split("/").slice(0, -1).join("/") || undefined;
    else if (!culprit?.startsWith(`${Test}/`)) culprit = Test;
  }
  return culprit;
}
