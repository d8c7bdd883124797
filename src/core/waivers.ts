import { type Proof, type Reason, verdictOf } from "./records/evidence.ts";
import type { Verdict } from "./verdicts.ts";

/**
 * The `blocked` reasons that ask for a person's agreement, which are all that `prove --waive` takes. `task waive` takes
 * any reason, because it records who waived it for which head. Here the only trace may be an exit code of 0.
 */
export const WAIVABLE = [
  "expectation_changed",
  "tests_removed",
  "test_setup_changed",
  "policy_changed",
  "red_for_compile_error",
  "node_unsupported",
] as const;

export function isWaivable({ code }: Reason): boolean {
  return WAIVABLE.some((each) => each === code);
}

/** The reasons that still stand in the way. */
export function reasonsAfterWaivers({ reasons, waived = [] }: Proof): Reason[] {
  return reasons.filter((reason) => !waived.some(({ code }) => code === reason.code));
}

/** The verdict by which a gate acts. The proof's own verdict never changes. */
export function verdictAfterWaivers(proof: Proof): Verdict {
  return verdictOf(reasonsAfterWaivers(proof));
}
