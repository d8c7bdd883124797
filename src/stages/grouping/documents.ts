import type { Signal } from "../../core/records/signal.ts";
import type { Db, Tables } from "../../store/tables.ts";
import { chunks } from "./chunks.ts";
import { countTerms, loadPostings, nearestDocuments, post, savePostings, withdraw } from "./postings.ts";
import { type Term, termsOf } from "./terms.ts";
import { bytesOf, eachTerm, type Vector, vectorOf, viewOf } from "./vector.ts";
import type { WordReader } from "./words.ts";

const CANDIDATES = 30;
/** Rarity is reckoned as if this many unrelated signals came first: among a few, no word is common yet. */
const IMAGINED_DOCUMENTS = 100;

type Row = Tables["index_documents"];
export type Document = Omit<Row, "vector"> & { vector: Vector };

export interface Indexed {
  signal: Signal;
  terms: Map<number, Term>;
  vector: Vector;
  /** Its `source_state` when it was last indexed, if it ever was. */
  previousState: Signal["source_state"] | undefined;
  /** Likely matches among the signals indexed before it, whenever they were written. */
  candidates: Document[];
}

/** Puts the signals into the index, in place of what they said before. It reads only the terms that they use. */
export async function indexSignals(tx: Db, signals: Signal[], read: WordReader): Promise<Indexed[]> {
  const ids = signals.map((signal) => signal.signal_id);
  const previous = new Map((await loadDocuments(tx, "signal_id", ids)).map((old) => [old.signal_id, old]));
  let last = await lastNumber(tx);
  const batch = signals.map((signal) => ({
    signal,
    terms: termsOf(signal, read),
    document: previous.get(signal.signal_id)?.document ?? ++last,
  }));

  const touched = new Set<number>();
  for (const { terms } of batch) for (const term of terms.keys()) touched.add(term);
  for (const { vector } of previous.values()) eachTerm(vector, (term) => touched.add(term));
  const index = await loadPostings(tx, touched);
  for (const { document, vector } of previous.values()) withdraw(index, document, vector);
  for (const { terms } of batch) countTerms(index, terms.keys());

  const sums = new Float32Array(last + 1);
  const searched = batch.map((item) => {
    const weights = new Map<number, number>();
    for (const [term, { emphasis }] of item.terms) {
      weights.set(term, emphasis * rarity(index.get(term)?.documents ?? 1, last));
    }
    const vector = vectorOf(weights);
    // After an edit, whatever matched the old text has to be looked at again as well.
    const queries = [vector, previous.get(item.signal.signal_id)?.vector ?? []].flat();
    const nearest = new Set(queries.flatMap((query) => nearestDocuments(index, query, sums, CANDIDATES)));
    post(index, item.document, vector);
    return { ...item, vector, nearest: [...nearest] };
  });
  await savePostings(tx, index);
  await saveDocuments(tx, searched);

  const wanted = [...new Set(searched.flatMap(({ nearest }) => nearest))].sort((a, b) => a - b);
  const found = new Map((await loadDocuments(tx, "document", wanted)).map((other) => [other.document, other]));
  return searched.map(({ signal, terms, vector, nearest }) => ({
    signal,
    terms,
    vector,
    previousState: previous.get(signal.signal_id)?.source_state,
    candidates: nearest.flatMap((number) => found.get(number) ?? []),
  }));
}

/** A softened inverse document frequency. A term that nobody else has used is often a typo, so it counts half. */
function rarity(documents: number, total: number): number {
  return Math.log((total + IMAGINED_DOCUMENTS) / documents) ** 0.8 * (documents === 1 ? 0.5 : 1);
}

async function lastNumber(tx: Db): Promise<number> {
  const row = await tx
    .selectFrom("index_documents")
    .select(({ fn }) => fn.max("document").as("last"))
    .executeTakeFirst();
  return row?.last ?? 0;
}

async function loadDocuments<Key extends "document" | "signal_id">(
  tx: Db,
  key: Key,
  values: Array<Row[Key]>,
): Promise<Document[]> {
  const documents: Document[] = [];
  for (const some of chunks<string | number>(values)) {
    const column: "document" | "signal_id" = key;
    const rows = await tx.selectFrom("index_documents").selectAll().where(column, "in", some).execute();
    documents.push(...rows.map((row) => ({ ...row, vector: viewOf(row.vector) })));
  }
  return documents;
}

async function saveDocuments(
  tx: Db,
  batch: Array<{ signal: Signal; document: number; vector: Vector }>,
): Promise<void> {
  const rows = batch.map(({ signal: { signal_id, source_id, created_at, source_state }, document, vector }) => ({
    document,
    signal_id,
    source_id,
    created_at,
    source_state,
    vector: bytesOf(vector),
  }));
  for (const some of chunks(rows)) {
    await tx
      .insertInto("index_documents")
      .values(some)
      .onConflict((conflict) =>
        conflict.column("document").doUpdateSet(({ ref }) => ({
          created_at: ref("excluded.created_at"),
          source_state: ref("excluded.source_state"),
          vector: ref("excluded.vector"),
        })),
      )
      .execute();
  }
}
