import { existsSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { Tokenizer } from "@huggingface/tokenizers";
import type { InferenceSession, Tensor } from "onnxruntime-web";
import { z } from "zod";
import { BERT_INPUT, BertConfig, bertModel, embedTokens } from "./bert.ts";
import { CONFIG, ONNX_FILES, POOLING, SAFETENSORS, TOKENIZER, TOKENIZER_CONFIG } from "./model-files.ts";
import type { WorkerSetup } from "./pool.ts";
import { Safetensors } from "./safetensors.ts";

/** Time grows with length, and a report names its problem at the start. */
const MOST_TOKENS = 128;
const SESSION_OPTIONS = { intraOpNumThreads: 1, logSeverityLevel: 4 } as const;

const Pooling = z.object({ pooling_mode_cls_token: z.boolean().default(false) });

type Runtime = typeof import("onnxruntime-web");

/** From tokens to one vector for each of them. */
type Network = (ids: number[]) => Promise<Tensor | undefined>;

/**
 * Loads a folder as sentence-transformers saves it. No code in it is ever run. Layers that modules.json lists after the
 * pooling are not applied.
 */
export async function loadEncoder({ folder, root }: WorkerSetup): Promise<(text: string) => Promise<Float32Array>> {
  const tokenizer = new Tokenizer(readJson(folder, TOKENIZER), readJson(folder, TOKENIZER_CONFIG, {}));
  const firstTokenOnly = Pooling.parse(readJson(folder, POOLING, {})).pooling_mode_cls_token;
  const runtime = await loadRuntime(root);
  const bert = BertConfig.safeParse(readJson(folder, CONFIG)).data;
  const network =
    bert && existsSync(join(folder, SAFETENSORS))
      ? await loadFromWeights(runtime, new Safetensors(join(folder, SAFETENSORS)), bert, firstTokenOnly)
      : await loadFromOnnx(runtime, folder);

  return async (text) => {
    const ids: number[] = tokenizer.encode(text).ids;
    // The last token marks the end, and stays.
    ids.splice(MOST_TOKENS - 1, ids.length - MOST_TOKENS);
    const output = await network(ids);
    if (!(output?.data instanceof Float32Array)) throw new Error("its output is not made of 32-bit floats");
    const width = output.dims.at(-1) ?? 0;
    return firstTokenOnly ? output.data.slice(0, width) : sumOfRows(output.data, width);
  };
}

function readJson(folder: string, name: string, fallback?: object): object {
  const file = join(folder, name);
  if (!existsSync(file)) {
    if (fallback) return fallback;
    throw new Error(`${name} is missing`);
  }
  try {
    return z.looseObject({}).parse(JSON.parse(readFileSync(file, "utf8").replace(/^\uFEFF/, "")));
  } catch {
    throw new Error(`${name} is not a JSON object`);
  }
}

async function loadFromWeights(
  runtime: Runtime,
  weights: Safetensors,
  config: BertConfig,
  firstTokenOnly: boolean,
): Promise<Network> {
  const session = await runtime.InferenceSession.create(bertModel(weights, config, firstTokenOnly), SESSION_OPTIONS);
  const embed = embedTokens(weights, config);
  return (ids) => run(session, { [BERT_INPUT]: new runtime.Tensor(embed(ids), [1, ids.length, config.hidden_size]) });
}

async function loadFromOnnx(runtime: Runtime, folder: string): Promise<Network> {
  const file = ONNX_FILES.map((name) => join(folder, name)).find(existsSync);
  if (!file) throw new Error(`it has neither the ${SAFETENSORS} of a BERT or RoBERTa model, nor onnx/model.onnx`);
  const session = await runtime.InferenceSession.create(readFileSync(file), SESSION_OPTIONS);
  return (ids) => {
    const feeds = session.inputNames.map((name) => {
      const values = name === "input_ids" ? ids : ids.map(() => Number(name === "attention_mask"));
      return [name, new runtime.Tensor(BigInt64Array.from(values, BigInt), [1, ids.length])];
    });
    return run(session, Object.fromEntries(feeds));
  };
}

async function run(session: InferenceSession, feeds: Record<string, Tensor>): Promise<Tensor | undefined> {
  const outputs = await session.run(feeds);
  return outputs.sentence_embedding ?? outputs[session.outputNames[0] ?? ""];
}

/** The sum serves as the mean, because only a vector's direction is compared. */
function sumOfRows(values: Float32Array, width: number): Float32Array {
  const sum = new Float32Array(width);
  for (let at = 0; at < values.length; at++) sum[at % width] = (sum[at % width] ?? 0) + (values[at] ?? 0);
  return sum;
}

/** The native runtime where the project or Hearsay's own installation has it, and otherwise WebAssembly. */
async function loadRuntime(root: string): Promise<Runtime> {
  // Asked from the project's own folder, Node would take a package.json that gives itself that name.
  for (const from of [import.meta.url, join(root, "node_modules", "index.js")]) {
    try {
      return createRequire(from)("onnxruntime-node");
    } catch {
      // Not installed there, or not built for this machine.
    }
  }
  const runtime = await import("onnxruntime-web");
  runtime.env.wasm.numThreads = 1;
  return runtime;
}
