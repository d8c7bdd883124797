import type { EmbeddingModel } from "../../core/config/embeddings.ts";
import type { Embedder, EmbedderSurroundings } from "../../core/ports/embedder.ts";
import { endpointEmbedder } from "./endpoint.ts";
import { localEmbedder } from "./local/index.ts";

export function createEmbedder(config: EmbeddingModel, surroundings: EmbedderSurroundings): Embedder {
  return "base_url" in config ? endpointEmbedder(config, surroundings) : localEmbedder(config, surroundings);
}
