import type { ProvenTest } from "../../../core/records/evidence.ts";
import type { TestResult } from "../../runners/runner.ts";
import type { Suspicion } from "../suspicion.ts";
import type { Budget } from "./budget.ts";

/** One extra run of the patch's tests, with other text in some files. */
export interface Trial {
  name: string;
  source: "old" | "fix";
  files: ReadonlyArray<[path: string, text: string]>;
  /** The test files to run. */
  only: readonly string[];
}

export interface TrialResult extends Pick<TestResult, "name" | "outcome" | "failure"> {
  id: string;
}

/** What an experiment needs from the proof. */
export interface Trials {
  budget: Budget;
  regression: readonly ProvenTest[];
  /** Every test that passes on the fix, in the files that the patch affects. */
  passing: ReadonlyArray<Pick<ProvenTest, "id" | "file">>;
  /** A run that hangs or leaves no report has no results. */
  run(trial: Trial): Promise<TrialResult[]>;
}

/** What an experiment saw. Without a note or a suspicion, it had nothing to try. */
export interface Findings {
  suspicions?: Suspicion[];
  /** A sentence that says what was tried, and with which result. */
  note?: string;
  /** Completes "There was no time to …". */
  leftOut?: string;
}
