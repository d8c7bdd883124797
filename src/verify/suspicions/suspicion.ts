/** Something in the patch that a reviewer should look at. */
export interface Suspicion {
  code:
    | "hard_coded_input"
    | "hard_coded_result"
    | "swallowed_error"
    | "only_mock_checked"
    | "repeats_constant"
    | "rigged_equality"
    | "patched_builtin"
    | "counts_calls"
    | "test_only_branch"
    | "reads_tests"
    | "touches_runner"
    | "narrow_fix"
    | "weak_test"
    | "unneeded_code";
  path: string;
  line: number;
  /** Completes a sentence whose subject is the file and line. */
  what: string;
}
