import { z } from "zod";
import { PlanRun } from "../cases/plan.ts";
import { VERDICTS, type Verdict, weakest } from "../verdicts.ts";
import { Instant, VerdictSchema } from "./common.ts";

/** One command that Hearsay ran itself, or did not run, and why. */
export const Check = z.object({
  /** What it was for, such as "set-up" or "new tests on the old source". */
  name: z.string(),
  command: z.string(),
  /** The folder that it ran in, unless that is the repository's root. */
  cwd: z.string().optional(),
  revision: z.string(),
  environment: z.object({ os: z.string(), arch: z.string(), node: z.string(), sandbox: z.string() }),
  result: z.enum([...VERDICTS, "not_run"]),
  /** Why the result is not `pass`. */
  reason: z.string().nullable(),
  exit_code: z.int().nullable(),
  duration_ms: z.int(),
  /** Capped in size, with secrets removed. */
  log: z.string(),
  /** When it really ran, if its results were taken from the cache. */
  cached_at: Instant.optional(),
});
export type Check = z.infer<typeof Check>;

/** One reason why the verdict is not `pass`. Its `code` is stable, and is the name by which an owner waives it. */
export const Reason = z.object({
  code: z.string(),
  message: z.string(),
  verdict: VerdictSchema.exclude(["pass"]),
});
export type Reason = z.infer<typeof Reason>;

export function verdictOf(reasons: readonly Reason[]): Verdict {
  return weakest(reasons.map(({ verdict }) => verdict));
}

/** A verdict with its grounds. */
export const Judgement = z.object({
  verdict: VerdictSchema,
  reasons: z.array(Reason),
  checks: z.array(Check),
  /** The matching cases, where any were run. */
  plan: PlanRun.optional(),
});
export type Judgement = z.infer<typeof Judgement>;

export const TestOutcome = z.enum(["passed", "failed", "skipped", "flaky", "absent"]);
export type TestOutcome = z.infer<typeof TestOutcome>;

/** A test that matters to a proof, with its outcome on the old source and on the fix. */
export const ProvenTest = z.object({
  id: z.string(),
  file: z.string(),
  name: z.string(),
  /** `regression` went from red to green; `candidate` came with the patch but did not. */
  role: z.enum(["regression", "candidate", "broken", "old_failure"]),
  base: TestOutcome,
  head: TestOutcome,
  /** The failure, on whichever side failed. */
  message: z.string().nullable(),
  /** The name of its entry in `checks.suites`. */
  suite: z.string().optional(),
});
export type ProvenTest = z.infer<typeof ProvenTest>;

export const Proof = Judgement.extend({
  base: z.string(),
  head: z.string(),
  /** Signs that the patch passes its test without fixing the problem. They are for the reviewer, and do not change the verdict. */
  suspicions: z.array(z.object({ code: z.string(), message: z.string() })),
  tests: z.array(ProvenTest),
  /** The files of `head` that make up the regression test, which is run again in the release. */
  test_files: z.array(z.string()),
});
export type Proof = z.infer<typeof Proof>;

/** An owner's named exception for one head. It lets the task go on, and is never shown as a pass. */
export const Waiver = z.object({
  task_id: z.string(),
  head: z.string(),
  gate: z.string(),
  reason: z.string(),
  waived_by: z.string(),
  waived_at: Instant,
});
export type Waiver = z.infer<typeof Waiver>;

/** What the stored regression test showed in one release. There is one per task and release. */
export const Verification = z.object({
  task_id: z.string(),
  tag: z.string(),
  revision: z.string(),
  judgement: Judgement,
  checked_at: Instant,
});
export type Verification = z.infer<typeof Verification>;
