import { prove } from "./prove.ts";
import { verifyRelease } from "./release.ts";
import { checkTrialMerge } from "./trial-merge.ts";

/** The three times that a task's fix is tested: as a patch, merged into the target, and in a release. */
export interface Prover {
  prove: typeof prove;
  checkTrialMerge: typeof checkTrialMerge;
  verifyRelease: typeof verifyRelease;
}

/** Runs the project's own tests. */
export const realProver: Prover = { prove, checkTrialMerge, verifyRelease };
