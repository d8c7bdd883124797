/** Softmax regression over TF-IDF features, which learns only how far to depart from each example's prior scores. */
export interface Model {
  examples: number;
  /** For each feature: how much it counts, then one weight for each class. */
  rows: Map<number, Float32Array>;
}

export interface Input {
  features: Map<number, number>;
  prior: number[];
}

export interface Example extends Input {
  answer: number;
}

const EPOCHS = 10;
const LEARNING_RATE = 3;
/** Beyond this many examples, a feature that only one has is dropped: those are most of the size, and say little. */
const MANY_EXAMPLES = 500;
/** With this many examples the built-in cues count half, since the project's own labels are the better guide. */
const PRIOR_HALVED_AT = 50;

export function softmax(scores: number[]): number[] {
  const highest = Math.max(...scores);
  const odds = scores.map((score) => Math.exp(score - highest));
  const total = odds.reduce((sum, value) => sum + value, 0);
  return odds.map((value) => value / total);
}

type Vector = Array<{ row: Float32Array; value: number }>;

/** Features that no example had still count towards the length, so an unfamiliar text stays near its prior. */
function vectorOf({ rows, examples }: Model, features: Map<number, number>): Vector {
  const vector: Vector = [];
  let squares = 0;
  for (const [feature, weight] of features) {
    const row = rows.get(feature);
    const value = weight * (row?.[0] ?? rarity(1, examples));
    squares += value * value;
    if (row) vector.push({ row, value });
  }
  for (const entry of vector) entry.value /= Math.sqrt(squares);
  return vector;
}

function rarity(occurrences: number, examples: number): number {
  return 1 + Math.log((examples + 1) / (occurrences + 1)) / 2;
}

/** How one-sided the answers of a feature's examples are, so that words which only name a subject count less. */
function oneSidedness(counts: number[], total: number): number {
  const most = Math.max(...counts);
  return 1 + Math.log((most + 1) / ((total - most) / 2 + 1));
}

/** How much the prior still counts, from 1 down. */
export function trustInPrior(examples: number): number {
  return Math.max(0.15, 1 / (1 + examples / PRIOR_HALVED_AT));
}

function probabilities({ examples }: Model, vector: Vector, prior: number[]): number[] {
  const trust = trustInPrior(examples);
  return softmax(
    prior.map((score, index) => {
      let sum = score * trust;
      for (const { row, value } of vector) sum += (row[index + 1] ?? 0) * value;
      return sum;
    }),
  );
}

export function predict(model: Model, { features, prior }: Input): number[] {
  return probabilities(model, vectorOf(model, features), prior);
}

/** The same examples in the same order always give the same model. `pause` is awaited after each pass. */
export async function train(examples: readonly Example[], pause: () => Promise<void>): Promise<Model> {
  const model = untrained(examples);
  const vectorized = examples.map((example) => ({ ...example, vector: vectorOf(model, example.features) }));
  for (let epoch = 0; epoch < EPOCHS; epoch++) {
    for (const { vector, prior, answer } of vectorized) {
      for (const [index, probability] of probabilities(model, vector, prior).entries()) {
        const step = LEARNING_RATE * (Number(index === answer) - probability);
        for (const { row, value } of vector) row[index + 1] = (row[index + 1] ?? 0) + step * value;
      }
    }
    await pause();
  }
  return model;
}

function untrained(examples: readonly Example[]): Model {
  const classes = examples[0]?.prior.length ?? 0;
  const occurrences = new Map<number, number[]>();
  for (const { features, answer } of examples) {
    for (const feature of features.keys()) {
      const counts = occurrences.get(feature) ?? new Array<number>(classes).fill(0);
      counts[answer] = (counts[answer] ?? 0) + 1;
      occurrences.set(feature, counts);
    }
  }
  const totalOf = (counts: number[]): number => counts.reduce((sum, count) => sum + count);
  if (examples.length > MANY_EXAMPLES) {
    for (const [feature, counts] of occurrences) if (totalOf(counts) === 1) occurrences.delete(feature);
  }
  const width = classes + 1;
  const cells = new Float32Array(occurrences.size * width);
  const rows = new Map<number, Float32Array>();
  for (const [feature, counts] of occurrences) {
    const row = cells.subarray(rows.size * width, (rows.size + 1) * width);
    row[0] = rarity(totalOf(counts), examples.length) * oneSidedness(counts, totalOf(counts));
    rows.set(feature, row);
  }
  return { examples: examples.length, rows };
}

/** Little-endian 32-bit floats: the number of examples, then each feature followed by its row. */
export function encodeModel({ examples, rows }: Model): Uint8Array {
  const [first = []] = rows.values();
  const bytes = Buffer.alloc(4 * (1 + rows.size * (first.length + 1)));
  let offset = bytes.writeFloatLE(examples);
  for (const [feature, row] of rows) {
    offset = bytes.writeFloatLE(feature, offset);
    for (const value of row) offset = bytes.writeFloatLE(value, offset);
  }
  return bytes;
}

export function decodeModel(bytes: Uint8Array, classes: number): Model {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  const cells = new Float32Array(bytes.byteLength / 4).map((_, index) => view.getFloat32(index * 4, true));
  const rows = new Map<number, Float32Array>();
  for (let start = 1; start < cells.length; start += classes + 2) {
    rows.set(cells[start] ?? 0, cells.subarray(start + 1, start + classes + 2));
  }
  return { examples: cells[0] ?? 0, rows };
}
