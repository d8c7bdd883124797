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

export function vectorOf(weights: ReadonlyMap<number, number>): Vector {
  return weighedVector(weights, (_, weight) => weight);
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

/** `onShared` hears of each term that both have, with its part of the result. */
export function cosine(a: Vector, b: Vector, onShared?: (term: number, part: number) => void): number {
  const [endA, endB] = [a.byteLength, b.byteLength];
  let sum = 0;
  for (let atA = 0, atB = 0; atA < endA && atB < endB; ) {
    const termA = a.getInt32(atA, true);
    const termB = b.getInt32(atB, true);
    if (termA === termB) {
      const part = a.getFloat32(atA + 4, true) * b.getFloat32(atB + 4, true);
      sum += part;
      onShared?.(termA, part);
    }
    // Without branches, which could not be predicted here.
    atA += ENTRY_BYTES * Number(termA <= termB);
    atB += ENTRY_BYTES * Number(termB <= termA);
  }
  return sum;
}
