import { Kind } from "../../../core/records/signal.ts";
import { dot, unit } from "../../../core/vectors.ts";
import { softmax } from "./regression.ts";

const EPOCHS = 10;
const LEARNING_RATE = 0.5;
/** A sentence vector is mostly about the subject, and says less of the kind than the words do. */
const WEIGHT = 0.3;

/** Gives the scores to add to those from the words, in the order of `Kind.options`. */
export type MeaningJudge = (vector: Float32Array) => number[];

/** Softmax regression over sentence vectors. They are centred first, since one project's reports share a direction. */
export function learnMeaning(examples: ReadonlyArray<{ vector: Float32Array; kind: Kind }>): MeaningJudge {
  const centre = new Float32Array(examples[0]?.vector.length ?? 0);
  for (const { vector } of examples) addTo(centre, vector, 1 / examples.length);
  const centred = (vector: Float32Array): Float32Array => unit(addTo(vector.slice(), centre, -1));
  const weights = Kind.options.map(() => new Float32Array(centre.length));
  const centredExamples = examples.map(({ vector, kind }) => ({ input: centred(vector), kind }));
  for (let epoch = 0; epoch < EPOCHS; epoch++) {
    for (const { input, kind } of centredExamples) {
      const chances = softmax(weights.map((row) => dot(row, input)));
      for (const [index, row] of weights.entries()) {
        addTo(row, input, LEARNING_RATE * (Number(Kind.options[index] === kind) - (chances[index] ?? 0)));
      }
    }
  }
  return (vector) => {
    const input = centred(vector);
    return weights.map((row) => WEIGHT * dot(row, input));
  };
}

function addTo(target: Float32Array, vector: Float32Array, factor: number): Float32Array {
  for (let index = 0; index < target.length; index++)
    target[index] = (target[index] ?? 0) + factor * (vector[index] ?? 0);
  return target;
}
