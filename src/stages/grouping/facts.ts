import type { Cluster } from "../../core/records/cluster.ts";
import { UNKNOWN } from "../../core/records/common.ts";
import { Critical, isReport, Kind, type Signal } from "../../core/records/signal.ts";
import { count, oneLine } from "../../core/text.ts";
import { ownWords } from "./terms.ts";

export type Facts = Omit<Cluster, "cluster_id" | "status" | "task_id" | "merged_into" | "created_at">;

const TITLE_LENGTH = 120;
const WEEK_MS = 7 * 86_400_000;
const HALF_LIFE_MS = 26 * WEEK_MS;

const KIND_WEIGHT: Record<Kind, number> = { bug_candidate: 1, feature_request: 0.6, question: 0.3, other: 0.2 };
const KIND_WORDS: Record<Kind, string> = {
  bug_candidate: "bug",
  feature_request: "feature request",
  question: "question",
  other: "kind unclear",
};
const CRITICAL_WEIGHT = 6;
const UNCERTAIN_WEIGHT = 0.6;
const PROOF_WEIGHT = { reproduced: 2, "has steps": 1.4 } as const;
const STEPS = /to reproduce|repro(?:duction)? steps|^ {0,3}2[.)、] ?\S|^```|[复復重][现現]步[骤驟]/im;

/** What ranks a problem and explains its rank. */
interface Grounds {
  reports: Signal[];
  /** The reports or, where there is none, all of its signals. */
  basis: Signal[];
  /** When each person last reported it. */
  heard: number[];
  kind: Kind;
  critical: Critical | null;
  proof: keyof typeof PROOF_WEIGHT | null;
  uncertain: boolean;
}

function weigh(signals: Signal[]): Grounds {
  const reports = signals.filter(isReport);
  const basis = reports.length > 0 ? reports : signals;
  const hasSteps = basis.some((signal) => STEPS.test(ownWords(signal)));
  const reproduced = signals.some((signal) => signal.reproduction === "reproduced");
  return {
    reports,
    basis,
    heard: [...new Map(reports.map((report) => [personOf(report), writtenAt(report)])).values()],
    kind: commonestKind(basis),
    critical: Critical.options.find((kind) => signals.some((signal) => signal.critical === kind)) ?? null,
    proof: reproduced ? "reproduced" : hasSteps ? "has steps" : null,
    uncertain: basis.every((signal) => signal.relevance === "uncertain"),
  };
}

/** The facts of a cluster that holds `signals`, oldest first. There has to be one at least. */
export function factsOf(signals: Signal[]): Facts {
  const { reports, basis, heard, kind, critical, proof, uncertain } = weigh(signals);
  const [first] = basis;
  const last = basis.at(-1);
  if (!first || !last) throw new Error("A cluster without signals has no facts.");
  const lead = signals.find((signal) => signal.title && opensThread(signal)) ?? basis.find(opensThread) ?? first;
  const weight =
    KIND_WEIGHT[kind] *
    (critical ? CRITICAL_WEIGHT : 1) *
    (proof ? PROOF_WEIGHT[proof] : 1) *
    (uncertain && !critical ? UNCERTAIN_WEIGHT : 1);
  return {
    title: oneLine(lead.title.trim() || lead.verbatim_excerpt, TITLE_LENGTH),
    kind,
    critical,
    reports: reports.length,
    people: heard.length,
    first_seen: first.created_at,
    last_seen: last.created_at,
    rank: Math.log2(weight) + demand(heard.length > 0 ? heard : [writtenAt(last)]),
  };
}

/**
 * The logarithm of a head count in which each person's weight halves every half year, raised for a burst. Counting up
 * from a fixed date gives the same order as fading from today, so a stored rank never goes stale.
 */
function demand(heard: number[]): number {
  const latest = heard.reduce((a, b) => Math.max(a, b));
  const people = heard.reduce((sum, at) => sum + 2 ** ((at - latest) / HALF_LIFE_MS), 0);
  const burst = heard.filter((at) => latest - at <= WEEK_MS).length;
  return latest / HALF_LIFE_MS + Math.log2(people * burst ** 0.25);
}

/** The grounds of a rank in plain words: "7 people, 5 this week; data loss; bug; has steps". */
export function whyOf(signals: Signal[], now: string): string {
  const { reports, heard, kind, critical, proof, uncertain } = weigh(signals);
  const last = reports.at(-1);
  if (!last) return "no live report";
  const named = reports.some((report) => report.author !== UNKNOWN);
  const who = named ? count(heard.length, "person", "people") : count(heard.length, "report");
  const thisWeek = heard.filter((at) => Date.parse(now) - at <= WEEK_MS).length;
  const recent = thisWeek === heard.length ? " this week" : `, ${thisWeek} this week`;
  const trend = thisWeek > 0 ? recent : `, last on ${last.created_at.slice(0, 10)}`;
  return [who + trend, critical?.replace("_", " "), KIND_WORDS[kind], proof, uncertain && "relevance uncertain"]
    .filter(Boolean)
    .join("; ");
}

export function opensThread(signal: Pick<Signal, "thread" | "source_id">): boolean {
  return signal.thread === signal.source_id;
}

export function threadOf({ source, source_scope, thread }: Signal): string {
  return JSON.stringify([source, source_scope, thread]);
}

function personOf(signal: Signal): string {
  return signal.author === UNKNOWN ? threadOf(signal) : JSON.stringify([signal.source, signal.author]);
}

/** A date in the future must not buy a place at the top. */
function writtenAt({ created_at, observed_at }: Signal): number {
  return Math.min(Date.parse(created_at), Date.parse(observed_at));
}

/** Replies seldom say what kind of problem it is, so those who opened a thread decide. A tie goes to the graver kind. */
function commonestKind(signals: Signal[]): Kind {
  const openers = signals.filter(opensThread);
  const telling = (openers.length > 0 ? openers : signals).filter((signal) => signal.kind !== "other");
  const votes = (kind: Kind): number => telling.filter((signal) => signal.kind === kind).length;
  return telling.length === 0
    ? "other"
    : Kind.options.reduce((best, kind) => (votes(kind) > votes(best) ? kind : best));
}
