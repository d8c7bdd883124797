/** A neural network with one hidden layer. `scripts/train-conversations.ts` writes the one in `network.json`. */
export interface Network {
  /** For each hidden unit, its weight for each feature. */
  hidden: number[][];
  /** The weight of each hidden unit. */
  output: number[];
}

export function activations({ hidden }: Network, features: number[]): number[] {
  return hidden.map((weights) => Math.max(0, dot(weights, features)));
}

/** The log of the odds that a message belongs to a conversation, against its starting a new one. */
export function score(network: Network, features: number[]): number {
  return dot(network.output, activations(network, features));
}

function dot(a: number[], b: number[]): number {
  let sum = 0;
  for (let index = 0; index < a.length; index++) sum += (a[index] ?? 0) * (b[index] ?? 0);
  return sum;
}
