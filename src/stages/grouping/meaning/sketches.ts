/** Sketches of one size, side by side, so that a search reads memory in order and takes a few instructions for each. */
export class SketchIndex {
  readonly #ids: string[] = [];
  readonly #words: Int32Array;
  readonly #width: number;

  constructor(capacity: number, sketchBytes: number) {
    this.#width = sketchBytes / 4;
    this.#words = new Int32Array(capacity * this.#width);
  }

  add(id: string, sketch: Uint8Array): void {
    new Uint8Array(this.#words.buffer).set(sketch, 4 * this.#width * this.#ids.length);
    this.#ids.push(id);
  }

  /** The ids of the `most` sketches that differ in the fewest bits. Among equals, those added last. */
  nearest(sketch: Uint8Array, most: number): string[] {
    const [words, width] = [this.#words, this.#width];
    const query = new Int32Array(Uint8Array.from(sketch).buffer);
    const distances = new Uint16Array(this.#ids.length);
    const counts = new Uint32Array(32 * width + 1);
    for (let row = 0; row < distances.length; row++) {
      let distance = 0;
      for (let at = 0; at < width; at++) distance += bitsSet((query[at] ?? 0) ^ (words[row * width + at] ?? 0));
      distances[row] = distance;
      counts[distance] = (counts[distance] ?? 0) + 1;
    }

    let [limit, room] = [0, most];
    for (; limit < counts.length && room > (counts[limit] ?? 0); limit++) room -= counts[limit] ?? 0;
    const found: string[] = [];
    for (let row = distances.length - 1; row >= 0; row--) {
      const distance = distances[row] ?? 0;
      if (distance < limit || (distance === limit && room-- > 0)) found.push(this.#ids[row] ?? "");
    }
    return found;
  }
}

function bitsSet(word: number): number {
  const pairs = word - ((word >>> 1) & 0x55555555);
  const nibbles = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
  return Math.imul((nibbles + (nibbles >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}
