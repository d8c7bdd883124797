import { z } from "zod";
import { OnnxGraph } from "./onnx-graph.ts";
import type { Safetensors } from "./safetensors.ts";

export const BERT_INPUT = "embedded";
const ZERO_POINT = 128;

/** The config.json of the encoders that Hearsay can run straight from their weights. */
export const BertConfig = z.object({
  model_type: z.enum(["bert", "roberta", "xlm-roberta"]),
  hidden_act: z.literal("gelu"),
  position_embedding_type: z.literal("absolute").optional(),
  hidden_size: z.int().min(1),
  num_attention_heads: z.int().min(1),
  num_hidden_layers: z.int().min(1),
  layer_norm_eps: z.number(),
  pad_token_id: z.int().min(0).default(0),
});
export type BertConfig = z.infer<typeof BertConfig>;

/** The encoder's input: for each token, its word, position and type added up. */
export function embedTokens(weights: Safetensors, config: BertConfig): (ids: number[]) => Float32Array {
  const width = config.hidden_size;
  const first = config.model_type === "bert" ? 0 : config.pad_token_id + 1;
  const positions = weights.tensor("embeddings.position_embeddings.weight");
  const type = weights.row("embeddings.token_type_embeddings.weight", 0);
  return (ids) => {
    const sums = positions.slice(first * width, (first + ids.length) * width);
    for (const [token, id] of ids.entries()) {
      const word = weights.row("embeddings.word_embeddings.weight", id);
      for (let column = 0, at = token * width; column < width; column++, at++) {
        sums[at] = (sums[at] ?? 0) + (word[column] ?? 0) + (type[column] ?? 0);
      }
    }
    return sums;
  };
}

/**
 * The encoder as an ONNX model with 8-bit weights, for one text at a time, so that nothing is padded or masked.
 * With `firstTokenOnly`, the last layer leaves out the tokens that pooling would throw away.
 */
export function bertModel(weights: Safetensors, config: BertConfig, firstTokenOnly: boolean): Uint8Array {
  const graph = new OnnxGraph();
  const stored = (name: string): string => graph.constant(weights.tensor(name));
  const index = (value: number): string => graph.constant(BigInt64Array.of(BigInt(value)));
  const normalise = (name: string, input: string): string =>
    graph.node("LayerNormalization", [input, stored(`${name}.weight`), stored(`${name}.bias`)], {
      epsilon: { float: config.layer_norm_eps },
    });
  const dense = (name: string, input: string): string => {
    const bias = weights.tensor(`${name}.bias`);
    const { values, scales } = quantise(weights.tensor(`${name}.weight`), bias.length);
    const matrix = graph.constant(values, [values.length / bias.length, bias.length]);
    const zero = graph.constant(Uint8Array.of(ZERO_POINT), []);
    const inputs = [input, matrix, graph.constant(scales), zero, graph.constant(bias)];
    return graph.node("com.microsoft:DynamicQuantizeMatMul", inputs);
  };
  const residual = (name: string, input: string, skipped: string): string =>
    normalise(`${name}.LayerNorm`, graph.node("Add", [dense(`${name}.dense`, input), skipped]));

  let hidden = normalise("embeddings.LayerNorm", BERT_INPUT);
  for (let number = 0; number < config.num_hidden_layers; number++) {
    const layer = `encoder.layer.${number}`;
    const onlyFirstToken = firstTokenOnly && number === config.num_hidden_layers - 1;
    const queried = onlyFirstToken ? graph.node("Slice", [hidden, index(0), index(1), index(1)]) : hidden;
    const projections = ["query", "key", "value"].map((part) =>
      dense(`${layer}.attention.self.${part}`, part === "query" ? queried : hidden),
    );
    const heads = { num_heads: { int: config.num_attention_heads } };
    const attention = graph.node("com.microsoft:MultiHeadAttention", projections, heads);
    const attended = residual(`${layer}.attention.output`, attention, queried);
    const widened = graph.node("com.microsoft:Gelu", [dense(`${layer}.intermediate.dense`, attended)]);
    hidden = residual(`${layer}.output`, widened, attended);
  }
  return graph.model(BERT_INPUT, hidden);
}

/** Turns a matrix stored as [outputs, inputs] into bytes as [inputs, outputs], with one scale for each output. */
function quantise(matrix: Float32Array, outputs: number): { values: Uint8Array; scales: Float32Array } {
  const inputs = matrix.length / outputs;
  const values = new Uint8Array(matrix.length);
  const scales = new Float32Array(outputs);
  for (let output = 0; output < outputs; output++) {
    const row = matrix.subarray(output * inputs, (output + 1) * inputs);
    let largest = 0;
    for (let input = 0; input < inputs; input++) largest = Math.max(largest, Math.abs(row[input] ?? 0));
    const scale = largest / 127 || 1;
    scales[output] = scale;
    for (let input = 0; input < inputs; input++) {
      values[input * outputs + output] = Math.round((row[input] ?? 0) / scale) + ZERO_POINT;
    }
  }
  return { values, scales };
}
