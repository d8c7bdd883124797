import type { Db } from "../../store/tables.ts";
import { chunks } from "./chunks.ts";
import { bytesOf, eachTerm, type Vector, viewOf } from "./vector.ts";

/** A term lists only its latest documents, which bounds the cost of a search however large the store grows. */
const MOST_POSTINGS = 128;
/** A posting is a little-endian uint32: the document's number in 24 bits, then the term's weight in 8. */
const POSTING_BYTES = 4;
const WEIGHT_BITS = 8;
const FULL_WEIGHT = 2 ** WEIGHT_BITS - 1;

interface Entry {
  documents: number;
  postings: number[];
}

/** The part of the inverted index that one batch touches: loaded, changed in memory, and saved in one transaction. */
export type Postings = Map<number, Entry>;

export async function loadPostings(tx: Db, terms: ReadonlySet<number>): Promise<Postings> {
  const sorted = [...Int32Array.from(terms).sort()];
  const index: Postings = new Map(sorted.map((term) => [term, { documents: 0, postings: [] }]));
  for (const some of chunks(sorted)) {
    for (const row of await tx.selectFrom("index_terms").selectAll().where("term", "in", some).execute()) {
      index.set(row.term, { documents: row.documents, postings: decode(row.postings) });
    }
  }
  return index;
}

export async function savePostings(tx: Db, index: Postings): Promise<void> {
  const entries = [...index];
  for (const some of chunks(entries.filter(([, entry]) => entry.documents > 0))) {
    await tx
      .insertInto("index_terms")
      .values(some.map(([term, { documents, postings }]) => ({ term, documents, postings: encode(postings) })))
      .onConflict((conflict) =>
        conflict.column("term").doUpdateSet(({ ref }) => ({
          documents: ref("excluded.documents"),
          postings: ref("excluded.postings"),
        })),
      )
      .execute();
  }
  const unused = entries.filter(([, entry]) => entry.documents <= 0).map(([term]) => term);
  for (const some of chunks(unused)) await tx.deleteFrom("index_terms").where("term", "in", some).execute();
}

export function countTerms(index: Postings, terms: Iterable<number>): void {
  for (const term of terms) {
    const entry = index.get(term);
    if (entry) entry.documents++;
  }
}

export function post(index: Postings, document: number, vector: Vector): void {
  eachTerm(vector, (term, weight) => {
    index.get(term)?.postings.push(((document << WEIGHT_BITS) | Math.ceil(weight * FULL_WEIGHT)) >>> 0);
  });
}

/** Undoes both `countTerms` and `post`. */
export function withdraw(index: Postings, document: number, vector: Vector): void {
  eachTerm(vector, (term) => {
    const entry = index.get(term);
    if (!entry) return;
    entry.documents--;
    entry.postings = entry.postings.filter((posting) => posting >>> WEIGHT_BITS !== document);
  });
}

/** The documents that share the most weight with `vector`. `sums` is zeroed scratch space, one slot per document. */
export function nearestDocuments(index: Postings, vector: Vector, sums: Float32Array, limit: number): number[] {
  const met: number[] = [];
  eachTerm(vector, (term, weight) => {
    const postings = index.get(term)?.postings ?? [];
    for (let at = Math.max(0, postings.length - MOST_POSTINGS); at < postings.length; at++) {
      const posting = postings[at] ?? 0;
      const document = posting >>> WEIGHT_BITS;
      const sum = sums[document] ?? 0;
      if (sum === 0) met.push(document);
      sums[document] = sum + weight * (posting & FULL_WEIGHT);
    }
  });

  const best: Array<{ document: number; sum: number }> = [];
  let floor = 0;
  for (const document of met) {
    const sum = sums[document] ?? 0;
    sums[document] = 0;
    if (sum <= floor) continue;
    let place = best.length;
    while (place > 0 && (best[place - 1]?.sum ?? 0) < sum) place--;
    best.splice(place, 0, { document, sum });
    if (best.length > limit) floor = best.pop()?.sum ?? 0;
  }
  return best.map(({ document }) => document);
}

function encode(postings: number[]): Uint8Array {
  const kept = postings.slice(-MOST_POSTINGS);
  const view = viewOf(Buffer.allocUnsafe(kept.length * POSTING_BYTES));
  for (let at = 0; at < kept.length; at++) view.setUint32(at * POSTING_BYTES, kept[at] ?? 0, true);
  return bytesOf(view);
}

function decode(bytes: Uint8Array): number[] {
  const view = viewOf(bytes);
  const postings: number[] = [];
  for (let at = 0; at < bytes.length; at += POSTING_BYTES) postings.push(view.getUint32(at, true));
  return postings;
}
