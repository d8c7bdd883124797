import type { Signal, Similar } from "../../core/records/signal.ts";
import type { Db } from "../../store/tables.ts";
import type { Document, Indexed } from "./documents.ts";
import { cosine } from "./vector.ts";

const MOST_SIMILAR = 10;
const WORDS_IN_A_REASON = 4;
const DAY_MS = 86_400_000;
/** The share of a score that depends on how close in time the two were written, and the gap that halves it. */
const RECENCY_SHARE = 0.7;
const RECENCY_DAYS = 240;

export interface Match {
  other: Document;
  /** Of the wording alone, from 0 to 1. */
  likeness: number;
  daysApart: number;
  score: number;
}

/** Best first, both earlier and later signals. */
export function matchesOf({ signal, vector, candidates }: Indexed): Match[] {
  const written = Date.parse(signal.created_at);
  return candidates
    .map((other) => {
      const likeness = Math.min(1, cosine(vector, other.vector));
      const daysApart = Math.abs(written - Date.parse(other.created_at)) / DAY_MS;
      const recency = 1 - RECENCY_SHARE + RECENCY_SHARE / (1 + daysApart / RECENCY_DAYS);
      return { other, likeness, daysApart, score: likeness * recency };
    })
    .sort((a, b) => b.score - a.score);
}

/** The words that did most to make the two alike. */
export function sharedWords({ terms, vector }: Indexed, { other }: Match): string[] {
  const shared: Array<{ text: string; part: number }> = [];
  cosine(vector, other.vector, (term, part) => {
    const text = terms.get(term)?.text;
    if (text) shared.push({ text, part });
  });
  return shared
    .sort((a, b) => b.part - a.part)
    .slice(0, WORDS_IN_A_REASON)
    .map(({ text }) => text);
}

export function earlierSimilar(indexed: Indexed, matches: Match[]): Similar[] {
  return matches
    .filter(({ other, score }) => score > 0 && isEarlier(other, indexed.signal))
    .slice(0, MOST_SIMILAR)
    .map((match) => similarEntry(match.other, indexed, match));
}

/** Tells signals that were written later, but indexed sooner, of this one or of its edit. */
export async function informLaterSignals(tx: Db, indexed: Indexed, matches: Match[]): Promise<void> {
  const { signal } = indexed;
  for (const match of matches.filter(({ other }) => isEarlier(signal, other))) {
    const { signal_id } = match.other;
    const later = await tx
      .selectFrom("signals")
      .select("similar")
      .where("signal_id", "=", signal_id)
      .executeTakeFirstOrThrow();
    const entry = similarEntry(signal, indexed, match);
    const others = later.similar.filter((known) => known.signal_id !== signal.signal_id);
    const similar = (match.score > 0 ? [...others, entry] : others)
      .sort((a, b) => b.score - a.score)
      .slice(0, MOST_SIMILAR);
    if (!similar.includes(entry) && others.length === later.similar.length) continue;
    await tx.updateTable("signals").set({ similar }).where("signal_id", "=", signal_id).execute();
  }
}

type Dated = Pick<Signal, "signal_id" | "source_id" | "created_at">;

function isEarlier(a: Dated, b: Dated): boolean {
  if (a.created_at !== b.created_at) return a.created_at < b.created_at;
  return a.source_id === b.source_id ? a.signal_id < b.signal_id : a.source_id < b.source_id;
}

function similarEntry({ signal_id, source_id }: Dated, indexed: Indexed, match: Match): Similar {
  const words = sharedWords(indexed, match);
  const reasons = [words.length > 0 ? `both say: ${words.join(", ")}` : "parts of words in common"];
  if (match.daysApart <= 7) reasons.push("written within a week");
  return { signal_id, source_id, score: Math.round(match.score * 1000) / 1000, reasons };
}
