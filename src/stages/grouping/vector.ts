/**
 * A document's terms with their weights, of length 1, exactly as it is stored: for each term in rising order, its hash
 * (int32) and its weight (float32), little-endian.
 */
export type Vector = DataView;

const ENTRY_BYTES = 8;

export function viewOf(bytes: Uint8Array): DataView {
  return new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);
}

export function bytesOf(view: DataView): Uint8Array {
  return new Uint8Array(view.buffer, view.byteOffset, view.byteLength);
}

export function weighedVector<Value>(
  terms: ReadonlyMap<number, Value>,
  weigh: (term: number, value: Value) => number,
): Vector {
  const sorted = new Int32Array(terms.size);
  let filled = 0;
  for (const term of terms.keys()) sorted[filled++] = term;
  sorted.sort();
  const vector = viewOf(Buffer.allocUnsafe(terms.size * ENTRY_BYTES));
  let squares = 0;
  for (let position = 0; position < sorted.length; position++) {
    const term = sorted[position] ?? 0;
    const weight = weigh(term, terms.get(term) as Value);
    squares += weight * weight;
    vector.setInt32(position * ENTRY_BYTES, term, true);
    vector.setFloat32(position * ENTRY_BYTES + 4, weight, true);
  }
  const length = Math.sqrt(squares);
  for (let at = 4; at < vector.byteLength; at += ENTRY_BYTES) {
    vector.setFloat32(at, vector.getFloat32(at, true) / length, true);
  }
  return vector;
}

export function eachTerm(vector: Vector, visit: (term: number, weight: number) => void): void {
  for (let at = 0, end = vector.byteLength; at < end; at += ENTRY_BYTES) {
    visit(vector.getInt32(at, true), vector.getFloat32(at + 4, true));
  }
}

export function hasTerm(vector: Vector, term: number): boolean {
  for (let low = 0, high = vector.byteLength / ENTRY_BYTES; low < high; ) {
    const middle = (low + high) >>> 1;
    const found = vector.getInt32(middle * ENTRY_BYTES, true);
    if (found === term) return true;
    if (found < term) low = middle + 1;
    else high = middle;
  }
  return false;
}

type OnShared = (term: number, part: number) => void;

/** `onShared` hears of each term that both have, with its part of the result. */
export function cosine(a: Vector, b: Vector, onShared?: OnShared): number {
  return new Comparer(a).cosine(b, onShared);
}

/** One vector as a hash table, for comparing it with many. */
export class Comparer {
  readonly #vector: Vector;
  /** For a term's low bits, the end of its entry; 0 where there is none. */
  readonly #ends: Uint32Array;

  constructor(vector: Vector) {
    const ends = new Uint32Array(2 ** Math.ceil(Math.log2(vector.byteLength + 1)));
    for (let at = 0, end = vector.byteLength; at < end; at += ENTRY_BYTES) {
      let slot = vector.getInt32(at, true) & (ends.length - 1);
      while (ends[slot]) slot = (slot + 1) & (ends.length - 1);
      ends[slot] = at + ENTRY_BYTES;
    }
    this.#vector = vector;
    this.#ends = ends;
  }

  cosine(other: Vector, onShared?: OnShared): number {
    const vector = this.#vector;
    const ends = this.#ends;
    const mask = ends.length - 1;
    let sum = 0;
    for (let at = 0, length = other.byteLength; at < length; at += ENTRY_BYTES) {
      const term = other.getInt32(at, true);
      for (let slot = term & mask, end = ends[slot]; end; slot = (slot + 1) & mask, end = ends[slot]) {
        if (vector.getInt32(end - ENTRY_BYTES, true) !== term) continue;
        const part = vector.getFloat32(end - 4, true) * other.getFloat32(at + 4, true);
        sum += part;
        onShared?.(term, part);
        break;
      }
    }
    return sum;
  }
}
