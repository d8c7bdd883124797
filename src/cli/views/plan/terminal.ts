import type { CaseResult, Observation, PlanRun } from "../../../core/cases/plan.ts";
import { count, lastLines } from "../../../core/text.ts";
import { describePlace } from "../../../core/wording/evidence.ts";
import { facts, indent, paragraphs, screenWidth, table, truncate } from "../../terminal/layout.ts";
import { bold, cyan, dim, inertCopy, outcome, yellow } from "../../terminal/style.ts";
import {
  approvalCommand,
  describeDrafts,
  describeDuration,
  describeObserved,
  describeReason,
  describeRevision,
  describeUncovered,
  REPORT_MODE,
  shownVerdict,
  tally,
  worstFirst,
} from "./words.ts";

const PASSES_SHOWN = 30;
const DETAILS_SHOWN = 10;
const NAMES_SHOWN = 10;
const LINES_SHOWN = 12;
const LINE_LENGTH = 400;

/** The verdict comes last, where it stays on the screen however long the plan is. */
export function presentPlan(plan: PlanRun): string {
  const run = inertCopy(plan);
  const cases = worstFirst(run.cases);
  const gaps = cases.filter(({ verdict }) => verdict !== "pass");
  return paragraphs(
    presentCases(cases),
    ...gaps.slice(0, DETAILS_SHOWN).map(presentGap),
    presentFurtherGaps(gaps.slice(DETAILS_SHOWN)),
    presentNames(describeUncovered(run), run.uncovered),
    presentNames(describeDrafts(run), run.drafts),
    presentVerdict(run),
  );
}

function presentCases(cases: readonly CaseResult[]): string {
  if (cases.length === 0) return "";
  const passes = cases.filter((result) => shownVerdict(result) === "pass").length;
  const hidden = Math.max(0, passes - PASSES_SHOWN);
  const rows = cases
    .slice(0, cases.length - hidden)
    .map((result) => [
      presentCaseVerdict(result),
      result.priority,
      result.id,
      describeDuration(result.duration_ms),
      dim(truncate(result.chosen_because, LINE_LENGTH)),
    ]);
  const rest = hidden > 0 ? `\n${dim(`and ${count(hidden, "more case")} that passed; --json lists them all`)}` : "";
  return table(rows, ["verdict", "", "case", "time", "chosen because"]) + rest;
}

function presentCaseVerdict(result: CaseResult): string {
  const shown = shownVerdict(result);
  return outcome(shown) + (result.flaky && shown !== "flaky" ? yellow(" (flaky)") : "");
}

function presentGap(result: CaseResult): string {
  const { id, file, scenario, reason, handle, expectations, log } = result;
  const unmet = expectations.filter(({ verdict }) => verdict !== "pass");
  const isRepeated = unmet.some((each) => each.reason && reason?.endsWith(each.reason));
  const body = [
    facts({ scenario, handle, why: !isRepeated && reason && excerpt(reason) }),
    ...unmet.map(presentObservation),
    log.trim() && facts({ "log ends": excerpt(lastLines(log, LINES_SHOWN)) }),
    presentApproval(result),
  ];
  return `${presentCaseVerdict(result)} ${bold(id)}  ${dim(file)}\n${indent(paragraphs(...body))}`;
}

function presentObservation(observation: Observation): string {
  const { target, verdict, reason, expected, polls, baseline, attachments } = observation;
  const difference = attachments.find(({ role, media_type }) => role === "difference" && media_type === "text/plain");
  return facts({
    target: `${target}  ${outcome(verdict)}${polls > 1 ? dim(` after ${count(polls, "poll")}`) : ""}`,
    why: reason && excerpt(reason),
    expected: excerpt(expected) || "(empty)",
    observed: excerpt(describeObserved(observation)) || "(blank)",
    diff: difference && excerpt(inertCopy(Buffer.from(difference.base64, "base64").toString())),
    baseline,
  });
}

function presentApproval(result: CaseResult): string | undefined {
  const command = approvalCommand(result);
  return command && `If what was observed is right: ${cyan(command)}`;
}

function presentFurtherGaps(gaps: readonly CaseResult[]): string {
  if (gaps.length === 0) return "";
  const rows = gaps.map((result) => [
    presentCaseVerdict(result),
    result.id,
    [truncate(result.reason ?? "", screenWidth() - 40), presentApproval(result)].filter(Boolean).join("\n"),
  ]);
  return `${count(gaps.length, "more case")} did not pass; --json has the evidence:\n${indent(table(rows))}`;
}

function presentNames(heading: string, names: readonly string[]): string {
  return names.length === 0 ? "" : `${yellow(`${heading}:`)}\n${indent(firstOf(names, NAMES_SHOWN))}`;
}

function presentVerdict(run: PlanRun): string {
  const amounts = tally(run.cases).map(({ shown, amount }) => `${amount.toLocaleString("en-US")} ${shown}`);
  const scope = `${count(run.cases.length, "case")} at ${describeRevision(run)}`;
  return [
    `${bold("Verdict:")} ${outcome(run.verdict)}  ${dim(amounts.length > 1 ? `${scope}: ${amounts.join(", ")}` : scope)}`,
    indent(excerpt(describeReason(run))),
    run.mode === "report" && yellow(REPORT_MODE),
    run.cases.length > 0 && (run.environment.sandbox === "none" ? yellow : dim)(describePlace(run)),
  ]
    .filter(Boolean)
    .join("\n");
}

function excerpt(text: string): string {
  const cut = (line: string): string => (line.length > LINE_LENGTH ? `${line.slice(0, LINE_LENGTH)}…` : line);
  return firstOf(text.trimEnd().split("\n").map(cut), LINES_SHOWN);
}

function firstOf(lines: readonly string[], limit: number): string {
  const more = lines.length > limit ? `\n${dim(`and ${count(lines.length - limit, "more", "more")}`)}` : "";
  return lines.slice(0, limit).join("\n") + more;
}
