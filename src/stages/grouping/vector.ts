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
  const length = Math.hypot(...weights.values());
  const vector = new DataView(new ArrayBuffer(weights.size * ENTRY_BYTES));
  for (const [position, term] of Int32Array.from(weights.keys()).sort().entries()) {
    vector.setInt32(position * ENTRY_BYTES, term, true);
    vector.setFloat32(position * ENTRY_BYTES + 4, (weights.get(term) ?? 0) / length, true);
  }
  return vector;
}

export function eachTerm(vector: Vector, visit: (term: number, weight: number) => void): void {
  for (let at = 0; at < vector.byteLength; at += ENTRY_BYTES) {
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
    if (termA <= termB) atA += ENTRY_BYTES;
    if (termB <= termA) atB += ENTRY_BYTES;
  }
  return sum;
}
