import { existsSync } from "node:fs";
import { resolve } from "node:path";
import type { FolderModel, HubModel } from "../../../core/config/embeddings.ts";
import { blocked } from "../../../core/errors.ts";
import type { Embedder, EmbedderSurroundings } from "../../../core/ports/embedder.ts";
import { note, ok } from "../../../core/records/diagnosis.ts";
import { downloadModel, hubFolder } from "./hub.ts";
import { workerPool } from "./pool.ts";

/** A model that runs on this machine, so it may read everything. */
export function localEmbedder(config: HubModel | FolderModel, surroundings: EmbedderSurroundings): Embedder {
  const { root, env, signal } = surroundings;
  const isOwn = "folder" in config;
  const folder = isOwn ? resolve(root, config.folder) : hubFolder(config, env);
  const name = isOwn ? config.folder : `${config.model}${config.revision === "main" ? "" : `@${config.revision}`}`;
  const cure = isOwn ? "Check `embeddings.folder` in hearsay.yaml." : `Remove ${folder} to download it again.`;
  const pool = workerPool({ folder, root }, signal, cure);

  async function embed(texts: string[]): Promise<Float32Array[]> {
    if (!existsSync(folder)) {
      if (isOwn) throw blocked("model_missing", `${folder} does not exist.`, cure);
      await downloadModel(config, folder, surroundings);
    }
    return pool.embed(texts.map((text) => config.prefix + text));
  }

  return {
    model: config.prefix + name,
    clearance: "private",
    embed,
    async examine() {
      if (!isOwn && !existsSync(folder)) {
        return note("embeddings", `${name} is not downloaded yet.`, "The next `import` or `collect` downloads it.");
      }
      await embed(["Hello"]);
      return ok("embeddings", `${name} runs on this machine.`);
    },
    close: pool.close,
  };
}
