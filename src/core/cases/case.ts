import { z } from "zod";
import { shorthand } from "../config/shorthand.ts";
import { refuseAt, Text, VariableName } from "../config/values.ts";
import { surroundings, Trigger } from "./exercise.ts";
import { Expectation } from "./expectation.ts";

export const CASES_FOLDER = "hearsay/cases";
export const BASELINES_FOLDER = "hearsay/baselines";

export const Priority = shorthand(
  z.enum(["p0", "p1", "p2", "p3"]),
  (value) => (typeof value === "string" ? value.toUpperCase() : value),
  z.enum(["P0", "P1", "P2", "P3"]),
);
export type Priority = z.infer<typeof Priority>;

export const CaseId = z
  .string()
  .regex(/^[\p{L}\p{N}][\p{L}\p{N}_.-]{0,119}$/u, "expected letters, digits, dots, dashes and underscores");

/** Who admitted a case or approved a baseline, and their answers. The fourth answer is the priority. */
export const Admission = z.strictObject({
  by: Text,
  on: Text,
  real: Text.optional(),
  new: Text.optional(),
  decidable: Text.optional(),
  /** How often it has been admitted again. */
  renewals: z.int().optional(),
});
export type Admission = z.infer<typeof Admission>;

const Constraints = z.strictObject({
  data: z.enum(["fixtures", "staging", "production"]).default("fixtures"),
  authorized_by: Text.optional(),
  read_only: z.union([z.boolean(), Text]).optional(),
  redact: z.union([z.boolean(), Text, z.array(Text)]).optional(),
  boundary: z.union([Text, z.array(Text)]).optional(),
  /** Credentials that a case with staging or production data is given. */
  env: z.array(VariableName).default([]),
});
export type Constraints = z.infer<typeof Constraints>;

/** One file in hearsay/cases. */
export const Case = z
  .strictObject({
    id: CaseId,
    entrypoint: Text.optional(),
    scenario: Text.optional(),
    priority: Priority,
    status: z.enum(["live", "draft", "flaky", "blocked"]).default("draft"),
    admitted: Admission.optional(),
    /** It runs on every change, but a changed file counts as covered only if `covers` matches it. */
    required: z.boolean().optional(),
    /** Where it came from, such as a task or an access log. */
    origin: Text.optional(),
    covers: shorthand(Text, (value) => (typeof value === "string" ? [value] : value), z.array(Text)).default([]),
    ...surroundings,
    trigger: Trigger,
    expects: z.array(Expectation).min(1, "expected at least one expectation; a case without one can show nothing"),
    constraints: Constraints.prefault({}),
  })
  .superRefine(({ trigger, expects }, context) => {
    const index = trigger.browser ? -1 : expects.findIndex(({ probe }) => probe.page);
    if (index >= 0) refuseAt(context, ["expects", index, "probe"], "a page probe needs a browser trigger");
    const usesHandle = /\$\{?HEARSAY_HANDLE/.test(JSON.stringify(expects.map(({ probe }) => probe)));
    if (usesHandle && trigger.handle === undefined)
      refuseAt(context, ["trigger"], "expected a handle, since a probe uses $HEARSAY_HANDLE");
  });
export type Case = z.infer<typeof Case>;

/** A case that nobody has admitted is a draft, whatever its status says. */
export function isAdmitted({ status, admitted }: Case): boolean {
  return status !== "draft" && admitted !== undefined;
}

export function isCritical({ priority }: Pick<Case, "priority">): boolean {
  return priority === "P0" || priority === "P1";
}

/** The conditions for staging or production data that the constraints do not meet. */
export function unmetConditions(constraints: Constraints): string[] {
  if (constraints.data === "fixtures") return [];
  const isGiven = (value: unknown): boolean =>
    Array.isArray(value) ? value.length > 0 : Boolean(value) && !/^(no|none|false)$/i.test(String(value));
  return (["authorized_by", "read_only", "redact", "boundary"] as const).filter((key) => !isGiven(constraints[key]));
}
