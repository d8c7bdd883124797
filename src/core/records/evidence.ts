import type { PlanRun } from "../cases/plan.ts";
import { type Verdict, weakest } from "../verdicts.ts";

/** One command that Hearsay ran itself, or did not run, and why. */
export interface Check {
  /** What it was for, such as "set-up" or "new tests on the old source". */
  name: string;
  command: string;
  /** The folder that it ran in, unless that is the repository's root. */
  cwd?: string;
  revision: string;
  environment: { os: string; arch: string; node: string; sandbox: string };
  result: Verdict | "not_run";
  /** Why the result is not `pass`. */
  reason: string | null;
  exit_code: number | null;
  duration_ms: number;
  /** Capped in size, with secrets removed. */
  log: string;
  /** When it really ran, if its results were taken from the cache. */
  cached_at?: string;
}

/** One reason why the verdict is not `pass`. Its `code` is stable, and is the name by which an owner waives it. */
export interface Reason {
  code: string;
  message: string;
  verdict: Exclude<Verdict, "pass">;
}

export function verdictOf(reasons: readonly Reason[]): Verdict {
  return weakest(reasons.map(({ verdict }) => verdict));
}

/** A verdict with its grounds. */
export interface Judgement {
  verdict: Verdict;
  reasons: Reason[];
  checks: Check[];
  /** The matching cases, where any were run. */
  plan?: PlanRun;
  /** Sentences on what was left out or could not be seen. They do not change the verdict. */
  notes?: string[];
}

export type TestOutcome = "passed" | "failed" | "skipped" | "flaky" | "absent";

/** A test that matters to a proof, with its outcome on the old source and on the fix. */
export interface ProvenTest {
  id: string;
  file: string;
  name: string;
  /** `regression` went from red to green; `candidate` came with the patch but did not. */
  role: "regression" | "candidate" | "broken" | "old_failure";
  base: TestOutcome;
  head: TestOutcome;
  /** The failure, on whichever side failed. */
  message: string | null;
  /** The name of its entry in `checks.suites`. */
  suite?: string;
}

/** What a patch says of itself: it fixes a bug, adds a feature, or only breaks nothing. */
export type ProofClaim = "bug" | "feature" | "none";

/** An existing test that the patch edits, so that it expects something else. */
export interface ChangedExpectation {
  id: string;
  /** Where the lines are: the test's file, or a snapshot, fixture or helper that it uses. */
  file: string;
  /** The new version of a `corrected` test fails on the old source. That of a `loosened` one does not. */
  kind: "corrected" | "loosened";
  /** A few old and new lines, capped in size, with secrets removed. Either may be empty. */
  before: string;
  after: string;
}

export interface Proof extends Judgement {
  base: string;
  head: string;
  /** Signs that the patch passes its test without fixing the problem. They are for the reviewer, and do not change the verdict. */
  suspicions: Array<{ code: string; message: string }>;
  tests: ProvenTest[];
  /** The files of `head` that make up the regression test, which is run again in the release. */
  test_files: string[];
  /** With `none`, a pass says that nothing broke, and proves no fix. */
  claim?: ProofClaim;
  changed_expectations?: ChangedExpectation[];
  /** The reasons that `prove --waive` set aside. They stay in `reasons`, and in the verdict. */
  waived?: Array<{ code: string; reason: string }>;
}

/** An owner's named exception for one head. It lets the task go on, and is never shown as a pass. */
export interface Waiver {
  task_id: string;
  head: string;
  gate: string;
  reason: string;
  waived_by: string;
  waived_at: string;
}

/** What the stored regression test showed in one release. There is one per task and release. */
export interface Verification {
  task_id: string;
  tag: string;
  revision: string;
  judgement: Judgement;
  checked_at: string;
}
