import { existsSync } from "node:fs";
import { mkdir, readdir, readFile, rename, rm } from "node:fs/promises";
import { homedir } from "node:os";
import { basename, dirname, join } from "node:path";
import type { HubModel } from "../../../core/config/embeddings.ts";
import { blocked, HearsayError, messageOf } from "../../../core/errors.ts";
import type { EmbedderSurroundings } from "../../../core/ports/embedder.ts";
import { hasExited, processId } from "../../../system/host.ts";
import { BertConfig } from "./bert.ts";
import { fetchFile } from "./fetch-file.ts";
import { CONFIG, ONNX_FILES, POOLING, SAFETENSORS, TOKENIZER, TOKENIZER_CONFIG } from "./model-files.ts";

const HINT = "Check the model's name and the network, or name a copy with `embeddings: { folder: PATH }`.";

/** Where a downloaded model is kept. The folder exists only once every file has arrived. */
export function hubFolder({ model, revision }: HubModel, env: NodeJS.ProcessEnv): string {
  const home = env.HF_HOME || join(env.XDG_CACHE_HOME || join(homedir(), ".cache"), "huggingface");
  return join(home, "hearsay", model.replace("/", "--"), revision);
}

/** Fills a draft folder, going on from where an earlier try stopped, and renames it to `folder`. */
export async function downloadModel(
  config: HubModel,
  folder: string,
  surroundings: EmbedderSurroundings,
): Promise<void> {
  const { env, signal, progress } = surroundings;
  if (/^(1|true|yes|on)$/i.test(env.HF_HUB_OFFLINE ?? "")) {
    throw blocked("model_missing", `${config.model} is not downloaded, and HF_HUB_OFFLINE is set.`, "Unset it once.");
  }
  const hub = (env.HF_ENDPOINT || "https://huggingface.co").replace(/\/$/, "");
  progress({ message: `Downloading ${config.model} to ${folder}` });
  try {
    const draft = await claimDraft(folder);
    const get = async (file: string): Promise<boolean> => {
      await mkdir(dirname(join(draft, file)), { recursive: true });
      return fetchFile(`${hub}/${config.model}/resolve/${config.revision}/${file}`, join(draft, file), surroundings);
    };
    const getOneOf = async (...files: string[]): Promise<void> => {
      for (const file of files) if (await get(file)) return;
      throw new Error(`${hub} has no ${files.join(" or ")} for it`);
    };
    await getOneOf(CONFIG);
    await getOneOf(TOKENIZER);
    await get(TOKENIZER_CONFIG);
    await get(POOLING);
    const isBert = BertConfig.safeParse(JSON.parse(await readFile(join(draft, CONFIG), "utf8"))).success;
    await getOneOf(...(isBert ? [SAFETENSORS] : []), ...ONNX_FILES);
    await rename(draft, folder).catch(async (error: unknown) => {
      if (!existsSync(folder)) throw error;
      await rm(draft, { recursive: true, force: true });
    });
  } catch (error) {
    signal.throwIfAborted();
    if (error instanceof HearsayError) throw error;
    const cause = error instanceof Error && error.cause ? error.cause : error;
    throw blocked("model_missing", `${config.model} could not be downloaded: ${messageOf(cause)}.`, HINT);
  }
}

/** Makes this process's download folder beside `folder`. If a process that has exited left one, it is taken over. */
export async function claimDraft(folder: string): Promise<string> {
  const parent = dirname(folder);
  const stem = `.${basename(folder)}.draft-`;
  const own = join(parent, stem + processId());
  await mkdir(parent, { recursive: true });
  for (const name of await readdir(parent)) {
    // The rename fails when another process was quicker, or when this one has a draft already.
    if (name.startsWith(stem) && hasExited(name.slice(stem.length))) {
      await rename(join(parent, name), own).catch(() => {});
    }
  }
  await mkdir(own, { recursive: true });
  return own;
}
