import type { Observation, PlanRun } from "../../../core/cases/plan.ts";
import { inertCopy } from "../../../core/control-characters.ts";
import { count, lastLines } from "../../../core/text.ts";
import { facts, indent, lines, paragraphs, screenWidth, table, titled, truncate } from "../../terminal/layout.ts";
import { bold, cyan, dim, outcome, yellow } from "../../terminal/style.ts";
import { describeObserved, type ShownCase, type ShownPlan, showPlan } from "./words.ts";

const PASSES_SHOWN = 30;
const DETAILS_SHOWN = 10;
const NAMES_SHOWN = 10;
const LINES_SHOWN = 12;
const LINE_LENGTH = 400;

/** The verdict comes last, where it stays on the screen however long the plan is. */
export function presentPlan(plan: PlanRun): string {
  const run = showPlan(inertCopy(plan));
  const gaps = run.cases.filter(({ verdict }) => verdict !== "pass");
  return paragraphs(
    presentCases(run.cases),
    ...gaps.slice(0, DETAILS_SHOWN).map(presentGap),
    presentFurtherGaps(gaps.slice(DETAILS_SHOWN)),
    ...run.lists.map(({ heading, names }) => titled(yellow(`${heading}:`), firstOf(names, NAMES_SHOWN))),
    presentVerdict(run),
  );
}

function presentCases(cases: readonly ShownCase[]): string {
  const passes = cases.filter(({ shown }) => shown === "pass").length;
  const hidden = Math.max(0, passes - PASSES_SHOWN);
  const rows = cases.slice(0, cases.length - hidden).map((result) => {
    const { priority, id, duration, chosen_because } = result;
    return [presentCaseVerdict(result), priority, id, duration, dim(truncate(chosen_because, LINE_LENGTH))];
  });
  const more = hidden > 0 && dim(`and ${count(hidden, "more case")} that passed; --json lists them all`);
  return lines(table(rows, ["verdict", "", "case", "time", "chosen because"]), more);
}

function presentCaseVerdict({ shown, flaky }: ShownCase): string {
  return outcome(shown) + (flaky && shown !== "flaky" ? yellow(" (flaky)") : "");
}

function presentGap(result: ShownCase): string {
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

function presentApproval({ approval }: ShownCase): string | undefined {
  return approval && `If what was observed is right: ${cyan(approval)}`;
}

function presentFurtherGaps(gaps: readonly ShownCase[]): string {
  const rows = gaps.map((result) => [
    presentCaseVerdict(result),
    result.id,
    lines(truncate(result.reason ?? "", screenWidth() - 40), presentApproval(result)),
  ]);
  return titled(`${count(gaps.length, "more case")} did not pass; --json has the evidence:`, table(rows));
}

function presentVerdict(run: ShownPlan): string {
  const amounts = run.tally.map(({ shown, amount }) => `${amount.toLocaleString("en-US")} ${shown}`);
  const scope = `${count(run.cases.length, "case")} at ${run.shortRevision}`;
  return lines(
    `${bold("Verdict:")} ${outcome(run.verdict)}  ${dim(amounts.length > 1 ? `${scope}: ${amounts.join(", ")}` : scope)}`,
    indent(excerpt(run.reason)),
    run.modeNote && yellow(run.modeNote),
    run.place && (run.environment.sandbox === "none" ? yellow : dim)(run.place),
  );
}

function excerpt(text: string): string {
  const cut = (line: string): string => (line.length > LINE_LENGTH ? `${line.slice(0, LINE_LENGTH)}…` : line);
  return firstOf(text.trimEnd().split("\n").map(cut), LINES_SHOWN);
}

function firstOf(all: readonly string[], limit: number): string {
  const more = all.length > limit ? `\n${dim(`and ${count(all.length - limit, "more", "more")}`)}` : "";
  return all.slice(0, limit).join("\n") + more;
}
