import { chunks } from "../../store/chunks.ts";
import type { Db, Tables } from "../../store/schema.ts";
import { deleteIndexTerms, saveIndexTerms } from "../../store/search-index.ts";
import { MOST_POSTINGS, type TermTable } from "./term-table.ts";
import { bytesOf, eachTerm, type Vector, viewOf } from "./vector.ts";

/** A posting is a little-endian uint32: the document's number in 24 bits, then the term's weight in 8. */
const POSTING_BYTES = 4;
const WEIGHT_BITS = 8;
const FULL_WEIGHT = 2 ** WEIGHT_BITS - 1;
/** A common term that weighs less than this in a query is most of a search's work, and decides little. */
const FAINT_WEIGHT = 0.06;

/** Reads what the store has for terms that the table has just admitted. */
export async function loadPostings(tx: Db, table: TermTable, terms: number[]): Promise<void> {
  for (const some of chunks([...Int32Array.from(terms).sort()])) {
    for (const row of await tx.selectFrom("index_terms").selectAll().where("term", "in", some).execute()) {
      table.restore(row.term, row.documents, decode(row.postings));
    }
  }
}

export async function savePostings(tx: Db, table: TermTable): Promise<void> {
  const unused: number[] = [];
  function* rows(): Generator<Tables["index_terms"]> {
    for (const term of table.takeChanged()) {
      const documents = table.documents(term);
      if (documents > 0) yield { term, documents, postings: encode(table.postings(term)) };
      else unused.push(term);
    }
  }
  await saveIndexTerms(tx, rows());
  await deleteIndexTerms(tx, unused);
}

/** Adds the document to the postings of its terms, which must be counted already. */
export function addToPostings(table: TermTable, document: number, vector: Vector): void {
  eachTerm(vector, (term, weight) => table.append(term, (document << WEIGHT_BITS) | Math.ceil(weight * FULL_WEIGHT)));
}

/** Takes the document out of its terms' counts and postings. */
export function removeFromPostings(table: TermTable, document: number, vector: Vector): void {
  eachTerm(vector, (term) => {
    table.count(term, -1);
    table.keepOnly(term, (posting) => posting >>> WEIGHT_BITS !== document);
  });
}

export type Search = (vector: Vector, limit: number) => number[];

/** Finds the documents, numbered up to `last`, that share the most weight with a vector. */
export function createSearch(table: TermTable, last: number): Search {
  const sums = new Float32Array(last + 1);
  const met = new Int32Array(last + 1);
  return (vector, limit) => {
    let found = 0;
    eachTerm(vector, (term, weight) => {
      if (weight < FAINT_WEIGHT && table.documents(term) > MOST_POSTINGS) return;
      found = sumPostings(table.postings(term), weight, sums, met, found);
    });
    return takeBest(met.subarray(0, found), sums, limit);
  };
}

function sumPostings(postings: Uint32Array, weight: number, sums: Float32Array, met: Int32Array, from: number): number {
  let found = from;
  for (let at = 0; at < postings.length; at++) {
    const posting = postings[at] ?? 0;
    const document = posting >>> WEIGHT_BITS;
    const sum = sums[document] ?? 0;
    // Written always and kept only if new: a branch here could not be predicted.
    met[found] = document;
    found += Number(sum === 0);
    sums[document] = sum + weight * (posting & FULL_WEIGHT);
  }
  return found;
}

/** Leaves `sums` zeroed for the next search. */
function takeBest(met: Int32Array, sums: Float32Array, limit: number): number[] {
  const best: number[] = [];
  const bestSums: number[] = [];
  let floor = 0;
  for (let at = 0; at < met.length; at++) {
    const document = met[at] ?? 0;
    const sum = sums[document] ?? 0;
    sums[document] = 0;
    if (sum <= floor) continue;
    let place = Math.min(best.length, limit - 1);
    for (; place > 0 && (bestSums[place - 1] ?? 0) < sum; place--) {
      best[place] = best[place - 1] ?? 0;
      bestSums[place] = bestSums[place - 1] ?? 0;
    }
    best[place] = document;
    bestSums[place] = sum;
    if (best.length === limit) floor = bestSums[limit - 1] ?? 0;
  }
  return best;
}

function encode(postings: Uint32Array): Uint8Array {
  const view = viewOf(Buffer.allocUnsafe(postings.length * POSTING_BYTES));
  for (let at = 0; at < postings.length; at++) view.setUint32(at * POSTING_BYTES, postings[at] ?? 0, true);
  return bytesOf(view);
}

function decode(bytes: Uint8Array): number[] {
  const view = viewOf(bytes);
  const postings: number[] = [];
  for (let at = 0; at < bytes.length; at += POSTING_BYTES) postings.push(view.getUint32(at, true));
  return postings;
}
