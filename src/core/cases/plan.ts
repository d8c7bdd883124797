import { z } from "zod";
import { Instant, VerdictSchema } from "../records/common.ts";
import { isCritical, Priority } from "./case.ts";

/** A file that a run produced or compared with, such as a screenshot. */
export const Attachment = z.object({
  role: z.enum(["observed", "expected", "difference"]),
  media_type: z.enum(["text/plain", "image/png"]),
  base64: z.string(),
});
export type Attachment = z.infer<typeof Attachment>;

/** What one probe saw, beside what was expected of it. */
export const Observation = z.object({
  target: z.string(),
  verdict: VerdictSchema,
  reason: z.string().nullable(),
  expected: z.string(),
  /** Null when the probe gave no evidence. Capped in size. */
  observed: z.string().nullable(),
  polls: z.int(),
  /** The file under hearsay/baselines that it is compared with. Its `observed` attachment can replace that file. */
  baseline: z.string().optional(),
  attachments: z.array(Attachment),
});
export type Observation = z.infer<typeof Observation>;

/** What running one case showed. Secrets, and what its constraints say to redact, are removed. */
export const CaseRun = z.object({
  verdict: VerdictSchema,
  /** Null for a pass. */
  reason: z.string().nullable(),
  handle: z.string().nullable(),
  expectations: z.array(Observation),
  log: z.string(),
  duration_ms: z.int(),
});
export type CaseRun = z.infer<typeof CaseRun>;

export const CaseResult = CaseRun.extend({
  id: z.string(),
  file: z.string(),
  scenario: z.string().nullable(),
  priority: Priority,
  /** Why it is in the plan. */
  chosen_because: z.string(),
  /** A digest of its definition, so that evidence is tied to the case as it then was. */
  digest: z.string(),
  /** It has given two verdicts on one revision. */
  flaky: z.boolean(),
});
export type CaseResult = z.infer<typeof CaseResult>;

export const PlanVerdict = z.enum(["pass", "fail", "blocked", "partial"]);
export type PlanVerdict = z.infer<typeof PlanVerdict>;

/** One run of the cases that a change needs. */
export const PlanRun = z.object({
  run_id: z.string(),
  verdict: PlanVerdict,
  /** Null for a pass. */
  reason: z.string().nullable(),
  /** In `report` mode the verdict stops nothing. */
  mode: z.enum(["gate", "report"]),
  /** A commit, with `+` and a digest of any uncommitted changes. */
  revision: z.string(),
  environment: z.object({ os: z.string(), arch: z.string(), node: z.string(), sandbox: z.string() }),
  started_at: Instant,
  cases: z.array(CaseResult),
  /** Changed files that no case covers. Any of them widens the plan to every P0 and P1 case. */
  uncovered: z.array(z.string()),
  /** Ids of cases that were left out because nobody has admitted them. */
  drafts: z.array(z.string()),
});
export type PlanRun = z.infer<typeof PlanRun>;

/** Any failure is `fail`. No case, or a P0 or P1 case without a pass, is `blocked`. Any other gap is `partial`. */
export function planVerdict(cases: readonly Pick<CaseResult, "verdict" | "priority">[]): PlanVerdict {
  const gaps = cases.filter(({ verdict }) => verdict !== "pass");
  if (gaps.some(({ verdict }) => verdict === "fail")) return "fail";
  if (cases.length === 0 || gaps.some(isCritical)) return "blocked";
  return gaps.length > 0 ? "partial" : "pass";
}
