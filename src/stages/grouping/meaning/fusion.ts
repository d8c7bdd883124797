import { UNKNOWN } from "../../../core/records/common.ts";
import type { Signal, Similar } from "../../../core/records/signal.ts";
import { dot } from "../../../core/vectors.ts";
import { cosine, type Vector } from "../vector.ts";

const MOST_SIMILAR = 10;
const DAY_MS = 86_400_000;
const MEANING_WEIGHT = 0.7;
/** The share of a score that depends on how close in time the two were written, and the gap that halves it. */
const RECENCY_SHARE = 0.7;
const RECENCY_DAYS = 240;
/** Below this, meaning is no reason to give, and brings in no match of its own. */
const CLOSE = 0.25;
const REASON = "close in meaning";
const REASON_ACROSS = "close in meaning, in another language";

/** A signal as both kinds of matching see it. */
export interface Compared extends Pick<Signal, "signal_id" | "source_id" | "created_at" | "language"> {
  wording: Vector;
  meaning: Float32Array;
}

export interface Neighbour {
  other: Compared;
  /** Of the meaning alone: 0 for unrelated reports, whatever the model, and 1 for the same text. */
  closeness: number;
  daysApart: number;
  isAcrossLanguages: boolean;
}

export function neighbourOf(signal: Compared, other: Compared, unrelatedCosine: number): Neighbour {
  const scaled = (dot(signal.meaning, other.meaning) - unrelatedCosine) / (1 - unrelatedCosine) || 0;
  const languages = new Set([signal, other].map(({ language }) => language.split("-")[0]));
  return {
    other,
    closeness: Math.max(0, Math.min(1, scaled)),
    daysApart: Math.abs(Date.parse(signal.created_at) - Date.parse(other.created_at)) / DAY_MS,
    isAcrossLanguages: languages.size > 1 && !languages.has(UNKNOWN),
  };
}

/** `signal`'s matches with these neighbours in them, best first. Doing it twice changes nothing. */
export function fuse(signal: Compared, similar: Similar[], neighbours: Neighbour[]): Similar[] {
  const entries = new Map(similar.map((entry) => [entry.signal_id, entry]));
  for (const neighbour of neighbours) {
    const { signal_id } = neighbour.other;
    const known = entries.get(signal_id);
    if (known || neighbour.closeness >= CLOSE) entries.set(signal_id, fusedEntry(signal, neighbour, known));
  }
  return [...entries.values()].sort((a, b) => b.score - a.score).slice(0, MOST_SIMILAR);
}

/** Meaning closes a part of the gap that wording leaves, so no score falls. */
function fusedEntry(signal: Compared, neighbour: Neighbour, known: Similar | undefined): Similar {
  const { other, closeness, daysApart, isAcrossLanguages } = neighbour;
  const recency = 1 - RECENCY_SHARE + RECENCY_SHARE / (1 + daysApart / RECENCY_DAYS);
  const wording = known?.wording ?? known?.score ?? round(cosine(signal.wording, other.wording) * recency);
  // Two languages share no words, so there meaning has to stand in for wording as well.
  const meaning = (isAcrossLanguages ? closeness : closeness ** 2) * MEANING_WEIGHT * Math.sqrt(recency);
  const reasons = known?.reasons.filter((reason) => !reason.startsWith(REASON)) ?? [];
  if (closeness >= CLOSE) reasons.push(isAcrossLanguages ? REASON_ACROSS : REASON);
  const { signal_id, source_id } = other;
  return { ...known, signal_id, source_id, score: round(wording + (1 - wording) * meaning), wording, reasons };
}

function round(score: number): number {
  return Math.round(Math.min(1, score) * 1000) / 1000;
}
