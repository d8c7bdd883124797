import type { CaseResult, Observation, PlanRun } from "../../../core/cases/plan.ts";
import { inert } from "../../../core/control-characters.ts";
import { groupBy } from "../../../core/lists.ts";
import { count, shortCommit } from "../../../core/text.ts";
import { describePlace } from "../../../core/wording/evidence.ts";

const WORST_FIRST = ["fail", "blocked", "unobserved", "flaky", "pass"] as const;

/** A case with the words that every report of a plan uses for it. */
export interface ShownCase extends CaseResult {
  /** A flaky case that passed is shown as `flaky`, never as `pass`. */
  shown: (typeof WORST_FIRST)[number];
  duration: string;
  /** The command that accepts what was observed, if a baseline is absent or differs. */
  approval: string | undefined;
}

export interface ShownPlan extends PlanRun {
  /** The worst first. */
  cases: ShownCase[];
  reason: string;
  shortRevision: string;
  tally: Array<{ shown: ShownCase["shown"]; amount: number }>;
  /** The changed files that no case covers and the drafts. */
  lists: Array<{ heading: string; names: string[] }>;
  modeNote: string | false;
  place: string | false;
}

export function showCase(result: CaseResult): ShownCase {
  const canBeApproved = ({ verdict, baseline, attachments }: Observation): boolean =>
    verdict !== "pass" && baseline !== undefined && attachments.some(({ role }) => role === "observed");
  return {
    ...result,
    shown: result.flaky && result.verdict === "pass" ? "flaky" : result.verdict,
    duration: `${(result.duration_ms / 1000).toFixed(1)}s`,
    approval: result.expectations.some(canBeApproved) ? `hearsay baseline approve ${result.id}` : undefined,
  };
}

export function showPlan(run: PlanRun): ShownPlan {
  const { uncovered, drafts } = run;
  const rank = ({ shown }: ShownCase): number => WORST_FIRST.indexOf(shown);
  const cases = run.cases.map(showCase).sort((a, b) => rank(a) - rank(b) || a.priority.localeCompare(b.priority));
  const [commit = "", changes] = run.revision.split("+");
  const widened = `No case covers ${count(uncovered.length, "changed file")}, so the plan takes in every P0 and P1 case`;
  const leftOut = `${count(drafts.length, "draft")} left out until a person admits ${drafts.length === 1 ? "it" : "them"}`;
  return {
    ...run,
    cases,
    reason: run.reason ?? (cases.length === 0 ? "No case ran, so nothing was shown." : ""),
    shortRevision: shortCommit(commit) + (changes === undefined ? "" : " with uncommitted changes"),
    tally: [...groupBy(cases, ({ shown }) => shown)].map(([shown, alike]) => ({ shown, amount: alike.length })),
    lists: [
      { heading: widened, names: uncovered },
      { heading: leftOut, names: drafts },
    ],
    modeNote: run.mode === "report" && "Report mode: this verdict stops nothing.",
    place: cases.length > 0 && describePlace(run),
  };
}

export function describeObserved({ observed }: Observation): string {
  return observed === "" ? "(empty)" : (observed ?? "(nothing was observed)");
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
