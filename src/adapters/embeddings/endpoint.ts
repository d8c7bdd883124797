import { z } from "zod";
import type { EndpointModel } from "../../core/config/embeddings.ts";
import { blocked } from "../../core/errors.ts";
import type { Embedder, EmbedderSurroundings } from "../../core/ports/embedder.ts";
import { ok } from "../../core/records/diagnosis.ts";
import { parseAnswer, request } from "../../system/http.ts";

const TEXTS_PER_REQUEST = 32;
const MOST_DIMENSIONS = 8192;

const Answer = z.object({
  data: z.array(z.object({ index: z.int(), embedding: z.array(z.float32()).min(1).max(MOST_DIMENSIONS) })),
});

/** A server with OpenAI's `POST /embeddings`, such as Ollama, llama.cpp or vLLM. */
export function endpointEmbedder(config: EndpointModel, { env, signal, sleep }: EmbedderSurroundings): Embedder {
  const { base_url, model, api_key_env, clearance, prefix } = config;
  const { host } = new URL(base_url);
  const hint = "Check `embeddings.base_url`, `model` and `api_key_env` in hearsay.yaml.";

  function headers(): Record<string, string> {
    if (!api_key_env) return {};
    const key = env[api_key_env];
    if (!key) throw blocked("missing_key", `${api_key_env} is not set.`, `Set it to the key for ${host}.`);
    return { authorization: `Bearer ${key}` };
  }

  async function ask(texts: string[]): Promise<Float32Array[]> {
    const json = { model, input: texts.map((text) => prefix + text), encoding_format: "float" };
    const options = { method: "POST", json, isRead: true } as const;
    const answer = await request({ base: base_url, headers, signal, sleep }, "/embeddings", options);
    // The body of a refusal may quote the text or the key.
    if (answer.status !== 200) throw blocked("embedding_refused", `${host} answered ${answer.status}.`, hint);
    const data = parseAnswer(Answer, answer).data.sort((a, b) => a.index - b.index);
    const isWhole = data.every(
      ({ index, embedding }, at) => index === at && embedding.length === data[0]?.embedding.length,
    );
    if (data.length !== texts.length || !isWhole) {
      throw blocked("unexpected_answer", `${host} did not give one vector of one size for each text.`, hint);
    }
    return data.map(({ embedding }) => Float32Array.from(embedding));
  }

  return {
    model: `${prefix}${model} at ${host}`,
    clearance,
    async embed(texts) {
      const vectors: Float32Array[] = [];
      for (let start = 0; start < texts.length; start += TEXTS_PER_REQUEST) {
        vectors.push(...(await ask(texts.slice(start, start + TEXTS_PER_REQUEST))));
      }
      return vectors;
    },
    async examine() {
      await ask(["Hello"]);
      return ok("embeddings", `${model} answers at ${host}, and is cleared for ${clearance} text.`);
    },
    close: async () => {},
  };
}
