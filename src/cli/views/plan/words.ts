import type { CaseResult, Observation, PlanRun } from "../../../core/cases/plan.ts";
import { count, shortCommit } from "../../../core/text.ts";
import { inert } from "../../terminal/style.ts";

const WORST_FIRST = ["fail", "blocked", "unobserved", "flaky", "pass"] as const;
export type ShownVerdict = (typeof WORST_FIRST)[number];

const NO_CASES = "No case ran, so nothing was shown.";
const NOTHING_OBSERVED = "(nothing was observed)";
export const REPORT_MODE = "Report mode: this verdict stops nothing.";

/** A flaky case that passed is shown as `flaky`, never as `pass`. */
export function shownVerdict({ verdict, flaky }: CaseResult): ShownVerdict {
  return flaky && verdict === "pass" ? "flaky" : verdict;
}

export function worstFirst(cases: readonly CaseResult[]): CaseResult[] {
  const rank = (result: CaseResult): number => WORST_FIRST.indexOf(shownVerdict(result));
  return cases.toSorted((a, b) => rank(a) - rank(b) || a.priority.localeCompare(b.priority));
}

export function tally(cases: readonly CaseResult[]): Array<{ shown: ShownVerdict; amount: number }> {
  return WORST_FIRST.map((shown) => ({
    shown,
    amount: cases.filter((result) => shownVerdict(result) === shown).length,
  })).filter(({ amount }) => amount > 0);
}

export function describeReason({ reason, cases }: PlanRun): string {
  return reason ?? (cases.length === 0 ? NO_CASES : "");
}

export function describeRevision({ revision }: PlanRun): string {
  const [commit = "", changes] = revision.split("+");
  return shortCommit(commit) + (changes === undefined ? "" : " with uncommitted changes");
}

export function describeUncovered({ uncovered }: PlanRun): string {
  return `No case covers ${count(uncovered.length, "changed file")}, so the plan takes in every P0 and P1 case`;
}

export function describeDrafts({ drafts }: PlanRun): string {
  return `${count(drafts.length, "draft")} left out until a person admits ${drafts.length === 1 ? "it" : "them"}`;
}

export function describeDuration(milliseconds: number): string {
  return `${(milliseconds / 1000).toFixed(1)}s`;
}

export function describeObserved({ observed }: Observation): string {
  return observed === "" ? "(empty)" : (observed ?? NOTHING_OBSERVED);
}

/** The command that accepts what was observed, if a baseline is absent or differs. */
export function approvalCommand({ id, expectations }: CaseResult): string | undefined {
  const canBeApproved = ({ verdict, baseline, attachments }: Observation): boolean =>
    verdict !== "pass" && baseline !== undefined && attachments.some(({ role }) => role === "observed");
  return expectations.some(canBeApproved) ? `hearsay baseline approve ${id}` : undefined;
}

/** Text that stays text in XML and HTML, in an element or a quoted attribute. */
export function escapeMarkup(text: string): string {
  return inert(text)
    .replace(/[\p{Surrogate}\ufffe\uffff]/gu, "\ufffd")
    .replaceAll("&", "&amp;")
    .replaceAll("<", "&lt;")
    .replaceAll(">", "&gt;")
    .replaceAll('"', "&quot;");
}
