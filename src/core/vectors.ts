export function dot(a: Float32Array, b: Float32Array): number {
  let sum = 0;
  for (let at = 0; at < a.length; at++) sum += (a[at] ?? 0) * (b[at] ?? 0);
  return sum;
}

/** The same direction, at length 1. */
export function unit(values: ArrayLike<number>): Float32Array {
  const vector = new Float32Array(values);
  const length = Math.sqrt(dot(vector, vector)) || 1;
  for (let at = 0; at < vector.length; at++) vector[at] = (vector[at] ?? 0) / length;
  return vector;
}

/** Its direction, in one signed byte for each dimension. */
export function pack(vector: Float32Array): Uint8Array {
  const largest = vector.reduce((most, value) => Math.max(most, Math.abs(value)), 0) || 1;
  return new Uint8Array(Int8Array.from(vector, (value) => Math.round((127 * value) / largest)).buffer);
}

export function unpack(bytes: Uint8Array): Float32Array {
  return unit(new Int8Array(bytes.buffer, bytes.byteOffset, bytes.length));
}

/** One bit for each dimension, in whole 32-bit words. Vectors that are close differ in few bits. */
export function sketch(vector: Float32Array, centre: Float32Array): Uint8Array {
  const bits = new Uint8Array(4 * Math.ceil(vector.length / 32));
  for (const [at, value] of vector.entries()) {
    if (value > (centre[at] ?? 0)) bits[at >> 3] = (bits[at >> 3] ?? 0) | (1 << (at & 7));
  }
  return bits;
}
