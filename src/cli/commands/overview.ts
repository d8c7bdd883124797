import { count, dollars } from "../../core/text.ts";
import { formatSpan } from "../../core/time/period.ts";
import { describeNeed, NEEDS } from "../../core/wording/needs.ts";
import { COVERAGE_WORDS, FIX_PARTS, FUNNEL_STAGES, labelled } from "../../core/wording/overview.ts";
import type { ResultOf } from "../../operations/index.ts";
import type { Commands } from "../command.ts";
import { section, table, truncate, when } from "../terminal/layout.ts";
import { cyan } from "../terminal/style.ts";
import { presentPauses } from "../views/pauses.ts";

type Overview = ResultOf<"overview">;

function needRows(needs: Overview["needs"], failedSteps: number): string[][] {
  const failed = failedSteps > 0 ? [[count(failedSteps, "failed step"), cyan("hearsay retry")]] : [];
  return [...failed, ...needs.map((need) => [describeNeed(need), cyan(`hearsay ${NEEDS[need.kind].command}`)])];
}

function timeRows({ median_ms, fixes, parts }: Overview["time_to_fix"]): string[][] {
  if (median_ms === null) return [];
  const row = (name: string, ms: number | null): string[] => [name, ms === null ? "-" : formatSpan(ms)];
  const partRows = labelled(FIX_PARTS, parts).map(([name, part]) => row(name, part.median_ms));
  return [row(`Median of ${count(fixes, "fix", "fixes")}`, median_ms), ...partRows];
}

function spendRow(name: string, noun: string, spend: Overview["spend"]["agents"]): string[] {
  const { configured, usd, cap_usd, unknown, uses, cap_uses } = spend;
  if (!configured && uses === 0) return [name, "none set up"];
  const cap = cap_usd === null ? ", with no cap" : ` of ${dollars(cap_usd)}`;
  const doubt = unknown > 0 ? `; ${unknown} of unknown cost, counted at what was reserved` : "";
  return [name, `${dollars(usd)}${cap}; ${uses} of ${count(cap_uses, noun)}${doubt}`];
}

function sourceRow({ name, coverage, signals, read_at, failure }: Overview["sources"][number]): string[] {
  const stored = signals === null || (signals === 0 && coverage !== "complete") ? "" : count(signals, "signal");
  const detail = [read_at && when(read_at), failure].filter(Boolean).join("  ");
  return [truncate(name, 40), COVERAGE_WORDS[coverage], stored, detail];
}

export const overviewCommands: Commands = {
  overview: {
    summary: "Show the funnel, time to fix, spend and coverage",
    examples: ["hearsay overview"],
    present: ({ paused, funnel, time_to_fix, spend, sources, needs, failed_steps }) => [
      presentPauses(paused),
      section("Needs you", table(needRows(needs, failed_steps.length)) || "Nothing."),
      section("Funnel", table(labelled(FUNNEL_STAGES, funnel).map(([name, total]) => [name, `${total}`]))),
      section("Time to fix", table(timeRows(time_to_fix)) || "No fix has been verified yet."),
      section(
        "Spend today",
        table([spendRow("Agents", "attempt", spend.agents), spendRow("Models", "call", spend.models)]),
      ),
      section(
        "Sources",
        table(sources.map(sourceRow)) || "None yet: run `hearsay import`, or add one to hearsay.yaml.",
      ),
    ],
  },
  metrics: {
    summary: "Print queue ages, coverage, verdicts and spend for Prometheus",
    examples: ["hearsay metrics", "hearsay metrics > hearsay.prom"],
    present: ({ text }) => text.trimEnd(),
  },
};
