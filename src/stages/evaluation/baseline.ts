const WORD = /[\p{L}\p{N}]+/gu;

interface Document {
  terms: Uint32Array;
  weights: Float32Array;
}

/** Plain TF-IDF cosine: lower-cased words, the title counted twice, statistics from the documents added so far. */
export class TfIdf {
  readonly #ids = new Map<string, number>();
  readonly #frequency: number[] = [];
  readonly #documents: Document[] = [];

  read(title: string, text: string): Document {
    const counts = new Map<number, number>();
    for (const word of `${title} ${title} ${text}`.toLowerCase().match(WORD) ?? []) {
      const id = this.#ids.get(word) ?? this.#frequency.push(0) - 1;
      this.#ids.set(word, id);
      counts.set(id, (counts.get(id) ?? 0) + 1);
    }
    return {
      terms: Uint32Array.from(counts.keys()),
      weights: Float32Array.from(counts.values(), (times) => 1 + Math.log(times)),
    };
  }

  add(document: Document): void {
    for (const term of document.terms) this.#frequency[term] = (this.#frequency[term] ?? 0) + 1;
    this.#documents.push(document);
  }

  /** The places, in the order of adding, of the documents most like `query`, best first. */
  nearest(query: Document, limit: number): number[] {
    const total = this.#documents.length;
    const rarity = Float64Array.from(this.#frequency, (documents) => Math.log((1 + total) / (1 + documents)) + 1);
    const wanted = new Float64Array(rarity.length);
    for (const [index, term] of query.terms.entries()) wanted[term] = (query.weights[index] ?? 0) * (rarity[term] ?? 0);

    let best: Array<{ place: number; score: number }> = [];
    for (const [place, { terms, weights }] of this.#documents.entries()) {
      let shared = 0;
      let length = 0;
      for (let index = 0; index < terms.length; index++) {
        const term = terms[index] ?? 0;
        const weight = (weights[index] ?? 0) * (rarity[term] ?? 0);
        shared += weight * (wanted[term] ?? 0);
        length += weight * weight;
      }
      // The query's own length is the same for all, so it does not change the order.
      const score = shared / Math.sqrt(length);
      if (score > (best[limit - 1]?.score ?? 0))
        best = [...best, { place, score }].sort((a, b) => b.score - a.score).slice(0, limit);
    }
    return best.map(({ place }) => place);
  }
}
