import { INBOX_STATES, SET_ASIDE_STATES } from "../../core/lifecycle.ts";
import { describePullState } from "../../core/records/contribution.ts";
import { pullName } from "../../core/records/source-pull.ts";
import { count, likely } from "../../core/text.ts";
import type { ResultOf } from "../../operations/index.ts";
import { facts, next, paragraphs, screenWidth, section, table, truncate, when } from "../terminal/layout.ts";
import { bold, dim } from "../terminal/style.ts";

type Detail = ResultOf<"cluster show">;

const SIGNALS_SHOWN = 10;
const LINES_QUOTED = 6;
const BARS = "▁▂▃▄▅▆▇█";

/** One problem for people: quotations first, then everything that Hearsay made of them. */
export function clusterPage(cluster: Detail): string {
  const isBest = ({ signal_id }: Detail["signals"][number]): number =>
    Number(signal_id === cluster.best_example?.signal_id);
  const unread = new Set(cluster.unread_answers.map(({ signal_id }) => signal_id));
  const others = cluster.signals.filter(({ signal_id }) => !unread.has(signal_id));
  const shown = others.toSorted((a, b) => isBest(b) - isBest(a)).slice(0, SIGNALS_SHOWN);
  const hidden = others.length - shown.length;
  const more = hidden > 0 && dim(`--json has ${count(hidden, "more signal")}.`);
  const dismiss = dim(`If nothing is to be done: hearsay cluster mark-read ${cluster.cluster_id}`);
  const reasons = [...cluster.unread_answers, ...shown].map((signal) => [
    dim(signal.signal_id),
    signal.cluster_reason ?? "",
  ]);
  const decisions = cluster.decisions.map((one) => [when(one.decided_at), one.decision, one.decided_by, one.reason]);
  return paragraphs(
    `${bold(cluster.cluster_id)}  ${cluster.title}\n${facts({ Status: cluster.status, Tasks: cluster.task_ids.join(", ") })}`,
    section("Unread answers", paragraphs(...cluster.unread_answers.map(quotation), unread.size > 0 && dismiss)),
    section("What people said", paragraphs(...shown.map(quotation), more)),
    section("What Hearsay inferred", paragraphs(summaryFacts(cluster), table(reasons))),
    section("Open pull requests", table(cluster.pull_requests.map(pullRow))),
    section("May be the same as", table(cluster.matches.map(matchRow))),
    section("Decisions", table(decisions)),
    section("History", table(historyRows(cluster))),
    next(nextCommand(cluster)),
  );
}

function summaryFacts(cluster: Detail): string {
  const { why, first_seen, last_seen, trend, sources, environments, best_example, signals } = cluster;
  const counted = (name: string, reports: number): string => `${truncate(name, 40)} (${reports})`;
  const recent = trend.reduce((sum, reports) => sum + reports, 0);
  return facts({
    Why: why,
    Seen: `${when(first_seen)} to ${when(last_seen)}`,
    Trend: recent > 0 && `${sparkline(trend)}  ${count(recent, "report")} in ${trend.length} weeks`,
    Sources: sources.map(({ source, reports }) => counted(source, reports)).join(", "),
    Environments: environments.map((each) => counted(environmentName(each), each.reports)).join(", "),
    "Best example": signals.length > 1 && best_example?.signal_id,
  });
}

function environmentName({ os, app_version: version }: Detail["environments"][number]): string {
  return [version !== "unknown" && `version ${version}`, os !== "unknown" && os].filter(Boolean).join(" on ");
}

export function sparkline(counts: number[]): string {
  const most = Math.max(...counts);
  return counts.map((each) => (each === 0 ? "·" : BARS[Math.ceil((each / most) * BARS.length) - 1])).join("");
}

export function triageCommand(cluster_id: string): string {
  return `hearsay triage ${cluster_id} --decision accept --reason "..." --acceptance "..."`;
}

function nextCommand({ cluster_id, status, task_id }: Detail): string {
  if (INBOX_STATES.includes(status) || SET_ASIDE_STATES.includes(status)) return triageCommand(cluster_id);
  if (status === "closed" || !task_id) return `hearsay cluster reopen ${cluster_id} --reason "..."`;
  return `hearsay task show ${task_id}`;
}

/** Every quoted line starts with a bar, so that nothing a person wrote can pass for Hearsay's own words. */
export function quotation(signal: Detail["signals"][number]): string {
  const width = screenWidth() - 4;
  const role = signal.author_role === "reporter" ? "" : ` (${signal.author_role})`;
  const place = signal.source_url ?? `${signal.source} ${signal.source_id}`;
  const heading = `${signal.signal_id}  ${when(signal.created_at)}  ${signal.author}${role}  ${place}`;
  const lines = `${signal.title}\n${signal.own_text ?? signal.verbatim_excerpt}`
    .split("\n")
    .filter((line) => line.trim());
  const quoted = lines.slice(0, LINES_QUOTED).map((line) => truncate(line, width * 3));
  if (lines.length > LINES_QUOTED) quoted.push("…");
  const files = (signal.attachments ?? []).map(({ name, failure }) =>
    dim(`${failure ? "Attachment not read" : "Attachment read"}: ${name}`),
  );
  return [dim(heading.replace(/\s/g, " ")), ...quoted.map((line) => `${dim("│")} ${line}`), ...files].join("\n");
}

function pullRow(pull: Detail["pull_requests"][number]): string[] {
  return [pullName(pull), describePullState(pull), truncate(pull.author, 40), pull.url ?? pull.source_scope];
}

function matchRow({ cluster_id, status, chance, title, reasons }: Detail["matches"][number]): string[] {
  return [cluster_id, status, likely(chance), `${truncate(title, screenWidth() - 46)}\n${dim(reasons.join("; "))}`];
}

function historyRows({ history, regroupings }: Detail): string[][] {
  const moves = history.map((move) => ({ ...move, what: `${move.from} → ${move.to}` }));
  const steps = regroupings.map((step) => ({
    ...step,
    what: `${step.undoes ? "undo: " : ""}${step.action} ${step.from_cluster} → ${step.to_cluster}`,
  }));
  const events = [...moves, ...steps].sort((a, b) => a.at.localeCompare(b.at));
  return events.map(({ at, what, actor, reason }) => [when(at), what, actor, reason]);
}
