import { z } from "zod";
import { INBOX_STATES } from "../../core/lifecycle.ts";
import { VERDICTS } from "../../core/verdicts.ts";
import { readAllSpend } from "../../domain/budget.ts";
import type { Project } from "../../domain/project.ts";
import { type Agenda, readAgenda } from "../../engine/agenda.ts";
import { STEPS } from "../../engine/steps.ts";
import {
  countVerdicts,
  JUDGEMENT_KINDS,
  outboxWaiting,
  problemsWaiting,
  signalsWaiting,
} from "../../store/measures.ts";
import type { Store } from "../../store/store.ts";
import { readOperation } from "../operation.ts";
import { readSources, tallySignals } from "../overview/sources.ts";

interface Metric {
  name: string;
  help: string;
  samples: Array<{ labels: Record<string, string>; value: number }>;
}

/** A null value is not known, and gives no sample. */
type Row = [labels: Record<string, string>, value: number | null];

function gauge(name: string, help: string, rows: Row[]): Metric {
  const samples = rows.flatMap(([labels, value]) => (value === null ? [] : { labels, value }));
  return { name: `hearsay_${name}`, help, samples };
}

function secondsSince(store: Store, time: string | null): number | null {
  return time === null ? null : Math.max(0, Date.parse(store.now()) - Date.parse(time)) / 1000;
}

async function queues(store: Store): Promise<Metric[]> {
  const { db } = store;
  const all = Object.entries({
    screening: await signalsWaiting(db, "screening"),
    grouping: await signalsWaiting(db, "grouping"),
    triage: await problemsWaiting(db, INBOX_STATES),
    work: await problemsWaiting(db, ["accepted", "claimed", "implementing"]),
    review: await problemsWaiting(db, ["review_pending"]),
    release: await problemsWaiting(db, ["release_ready"]),
    verification: await problemsWaiting(db, ["released"]),
    reply_approval: await outboxWaiting(db, ["waiting", "held"]),
    delivery: await outboxWaiting(db, ["approved", "sending", "failed"]),
  });
  const totals = all.map(([queue, { total }]): Row => [{ queue }, total]);
  const ages = all.map(([queue, { since }]): Row => [{ queue }, secondsSince(store, since) ?? 0]);
  return [
    gauge("queue_items", "Signals, problems or replies at a stage.", totals),
    gauge("queue_age_seconds", "How long the oldest of them has waited; 0 for an empty queue.", ages),
  ];
}

function steps(agenda: Agenda): Metric {
  const states = ["due", "running", "waiting", "retrying", "parked"] as const;
  const totals = states.map((state): Row => [{ state }, agenda[state].length]);
  return gauge("steps", "Pending steps of the engine.", totals);
}

/** An import's source is left out: its name is whatever the file said. */
async function coverage(project: Project, { parked, retrying }: Agenda): Promise<Metric[]> {
  const tallies = await tallySignals(project.store.db);
  const all = await readSources(project, tallies, [...parked, ...retrying]);
  const sources = all.filter(({ coverage }) => coverage !== "imported");
  return [
    gauge("signals", "Stored signals.", [[{}, tallies.reduce((sum, { signals }) => sum + signals, 0)]]),
    gauge(
      "source_coverage_complete",
      "1 if the source was read whole and on time, so that silence means no feedback.",
      sources.map(({ name, coverage }) => [{ source: name }, Number(coverage === "complete")]),
    ),
    gauge(
      "source_read_age_seconds",
      "Time since the source was last read.",
      sources.map(({ name, read_at }) => [{ source: name }, secondsSince(project.store, read_at)]),
    ),
  ];
}

async function verdicts(store: Store): Promise<Metric[]> {
  const rows: Row[] = [];
  for (const gate of JUDGEMENT_KINDS) {
    const counts = await countVerdicts(store, gate);
    for (const verdict of VERDICTS) rows.push([{ gate, verdict }, counts.get(verdict) ?? 0]);
  }
  return [gauge("verdicts", "Stored verdicts of proofs, trial merges and verifications in a release.", rows)];
}

async function spend(project: Project): Promise<Metric[]> {
  const today = await readAllSpend(project);
  const each = (key: "usd" | "cap_usd" | "unknown"): Row[] =>
    Object.entries(today).map(([spender, spent]) => [{ spender }, spent[key]]);
  return [
    gauge("spend_today_usd", "Spent today. A cost that is not known counts as what was reserved.", each("usd")),
    gauge("spend_cap_usd", "The daily cap, where there is one.", each("cap_usd")),
    gauge("spend_unknown_today", "Today's runs or calls whose cost is not known.", each("unknown")),
  ];
}

/** Everything is read from the store, so every process gives the same answer. */
async function measure(project: Project): Promise<Metric[]> {
  const agenda = await readAgenda(project, STEPS);
  return [
    ...(await queues(project.store)),
    steps(agenda),
    ...(await coverage(project, agenda)),
    ...(await verdicts(project.store)),
    ...(await spend(project)),
  ];
}

async function prometheusText(metrics: readonly Metric[]): Promise<string> {
  const { Gauge, Registry } = await import("prom-client");
  const registry = new Registry();
  for (const { name, help, samples } of metrics.filter(({ samples }) => samples.length > 0)) {
    const gauge = new Gauge({ name, help, labelNames: Object.keys(samples[0]?.labels ?? {}), registers: [registry] });
    for (const { labels, value } of samples) gauge.set(labels, value);
  }
  return registry.metrics();
}

export const metricsOperations = {
  metrics: readOperation({
    input: z.strictObject({}),
    async run(_, project): Promise<{ metrics: Metric[]; text: string }> {
      const metrics = await measure(project);
      return { metrics, text: await prometheusText(metrics) };
    },
  }),
};
