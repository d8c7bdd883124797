/** A term lists only its latest documents, which bounds the cost of a search however large the store grows. */
export const MOST_POSTINGS = 128;

// The fields of an entry. Its postings lie in the pool from START, with room up to the next power of two.
const TERM = 0;
const DOCUMENTS = 1;
const START = 2;
const LENGTH = 3;
const FIELDS = 4;
const NO_START = 0;

/**
 * Terms with their counts and postings. There are millions, so they live in a few typed arrays (a hash table with
 * linear probing, and a pool) where the garbage collector has nothing to trace.
 */
export class TermTable {
  size = 0;
  #bits = 12;
  #entries = new Int32Array(FIELDS << this.#bits);
  #changed = new Uint8Array(1 << this.#bits);
  #pool = new Uint32Array(1 << 16);
  #used = 1;

  /** Adds the term if it is new here, and says whether it was. */
  add(term: number): boolean {
    if (this.#entries[this.#find(term) + START] !== NO_START) return false;
    if (++this.size > 0.7 * this.#changed.length) this.#grow();
    const entry = this.#find(term);
    this.#entries[entry + TERM] = term;
    this.#entries[entry + START] = this.#allocate(1);
    return true;
  }

  documents(term: number): number {
    return this.#entries[this.#find(term) + DOCUMENTS] ?? 0;
  }

  /** Sets the count and postings that the store has for a term that was just added. */
  restore(term: number, documents: number, postings: Iterable<number>): void {
    this.#entries[this.#find(term) + DOCUMENTS] = documents;
    for (const posting of postings) this.append(term, posting);
  }

  /** Also marks the term as changed, so every change to its postings has to come with a count. */
  count(term: number, change: 1 | -1): void {
    const entry = this.#find(term);
    this.#entries[entry + DOCUMENTS] = (this.#entries[entry + DOCUMENTS] ?? 0) + change;
    this.#changed[entry / FIELDS] = 1;
  }

  append(term: number, posting: number): void {
    const entry = this.#find(term);
    let start = this.#entries[entry + START] ?? 0;
    let length = this.#entries[entry + LENGTH] ?? 0;
    if (length === 2 * MOST_POSTINGS) {
      this.#pool.copyWithin(start, start + MOST_POSTINGS, start + length);
      length = MOST_POSTINGS;
    } else if (length > 0 && (length & (length - 1)) === 0) {
      const moved = this.#allocate(2 * length);
      this.#pool.copyWithin(moved, start, start + length);
      start = moved;
      this.#entries[entry + START] = start;
    }
    this.#pool[start + length] = posting;
    this.#entries[entry + LENGTH] = length + 1;
  }

  keepOnly(term: number, isKept: (posting: number) => boolean): void {
    const kept = this.postings(term).filter(isKept);
    const entry = this.#find(term);
    this.#pool.set(kept, this.#entries[entry + START]);
    this.#entries[entry + LENGTH] = kept.length;
  }

  /** The latest postings, as a view that holds until the next change. */
  postings(term: number): Uint32Array {
    const entry = this.#find(term);
    const length = this.#entries[entry + LENGTH] ?? 0;
    const end = (this.#entries[entry + START] ?? 0) + length;
    return this.#pool.subarray(end - Math.min(length, MOST_POSTINGS), end);
  }

  /** The terms that were counted since the last call, in rising order. */
  takeChanged(): Int32Array {
    const terms = new Int32Array(this.size);
    let found = 0;
    for (let at = 0; at < this.#changed.length; at++) {
      if (this.#changed[at]) terms[found++] = this.#entries[at * FIELDS + TERM] ?? 0;
    }
    this.#changed.fill(0);
    return terms.subarray(0, found).sort();
  }

  /** Where the term's entry is, or would be. */
  #find(term: number): number {
    const entries = this.#entries;
    let entry = (Math.imul(term, 0x9e3779b1) >>> (32 - this.#bits)) * FIELDS;
    while (entries[entry + TERM] !== term && entries[entry + START] !== NO_START) {
      entry = (entry + FIELDS) & (entries.length - 1);
    }
    return entry;
  }

  #allocate(length: number): number {
    if (this.#used + length > this.#pool.length) {
      const pool = new Uint32Array(Math.ceil(1.5 * this.#pool.length));
      pool.set(this.#pool);
      this.#pool = pool;
    }
    this.#used += length;
    return this.#used - length;
  }

  #grow(): void {
    const [entries, changed] = [this.#entries, this.#changed];
    this.#bits++;
    this.#entries = new Int32Array(FIELDS << this.#bits);
    this.#changed = new Uint8Array(1 << this.#bits);
    for (let old = 0; old < entries.length; old += FIELDS) {
      if (entries[old + START] === NO_START) continue;
      const entry = this.#find(entries[old + TERM] ?? 0);
      for (let field = 0; field < FIELDS; field++) this.#entries[entry + field] = entries[old + field] ?? 0;
      this.#changed[entry / FIELDS] = changed[old / FIELDS] ?? 0;
    }
  }
}
