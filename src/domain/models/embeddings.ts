import { createEmbedder } from "../../adapters/embeddings/index.ts";
import { realSurroundings } from "../../adapters/sources/configured.ts";
import { embeddingModel } from "../../core/config/embeddings.ts";
import { blocked, HearsayError } from "../../core/errors.ts";
import type { Embedder } from "../../core/ports/embedder.ts";
import { mayReach, type Signal } from "../../core/records/signal.ts";
import type { Wait } from "../../core/records/wait.ts";
import { pack, sketch, unit, unpack } from "../../core/vectors.ts";
import type { Db } from "../../store/schema.ts";
import type { Store } from "../../store/store.ts";
import { saveVector, storedVectors } from "../../store/vectors.ts";
import { checkoutWait, whyFilesWait } from "../../system/checkout/drift.ts";
import { digest } from "../../system/ids.ts";
import { waitAtDoor } from "../outward/door.ts";
import type { Project } from "../project.ts";
import { readBody } from "../reports/body.ts";
import { withoutAddresses } from "../reports/inline.ts";
import { subjectText } from "../reports/own-text.ts";
import type { SignalText } from "../reports/parse-text.ts";
import { calibrate } from "./calibration.ts";

const MOST_CHARACTERS = 800;
/** Each batch is stored before the next is computed, so an interruption loses little. */
const BATCH_SIZE = 256;

export type Embeddable = SignalText & Pick<Signal, "signal_id" | "visibility">;

/** A command that has given the notice once neither repeats it nor waits for the model again. */
const withoutModel = new WeakSet<Project>();

/** Undefined when embeddings are off. Whoever calls `embed` has to close it. */
export function configuredEmbedder(
  project: Pick<Project, "root" | "config" | "signal" | "progress">,
): Embedder | undefined {
  const { root, config, signal, progress } = project;
  const model = embeddingModel(config.embeddings);
  return model && createEmbedder(model, { ...realSurroundings(root, signal), progress });
}

/** A model on this machine may be loaded from the project's folder, and so may the library that runs it. */
export function localModelWait(project: Pick<Project, "root" | "config" | "drift">): Wait | undefined {
  const model = embeddingModel(project.config.embeddings);
  if (!model || "base_url" in model) return undefined;
  const paths = ["node_modules", ...("folder" in model ? [model.folder] : [])];
  return checkoutWait("the embedding model", whyFilesWait(project, paths));
}

/** Only an endpoint is outside: a model on this machine goes on during a pause. */
export async function embeddingPause(project: Project): Promise<Wait | undefined> {
  const model = embeddingModel(project.config.embeddings);
  return model && "base_url" in model ? waitAtDoor(project, "ask_model") : localModelWait(project);
}

/** A model that cannot be had is a notice, since everything works without one. */
export async function unlessUnavailable<Result>(
  project: Project,
  work: (embedder: Embedder) => Promise<Result>,
): Promise<Result | undefined> {
  const embedder = withoutModel.has(project) ? undefined : configuredEmbedder(project);
  if (!embedder || (await embeddingPause(project))) return undefined;
  try {
    return await work(embedder);
  } catch (error) {
    if (!(error instanceof HearsayError) || error.kind !== "blocked" || error.code.startsWith("lease_")) throw error;
    withoutModel.add(project);
    project.progress({ message: `Going on without embeddings. ${error.message} ${error.hint}` });
    return undefined;
  } finally {
    await embedder.close();
  }
}

/** For any number of calls with one embedder. `report` is told how many of a call's signals have their vector. */
export function vectorFinder(
  { config, store }: Project,
  embedder: Embedder,
  report?: (done: number) => void,
): (signals: readonly Embeddable[]) => Promise<Map<string, Float32Array>> {
  const { model, clearance } = embedder;
  let centre: Float32Array | undefined;
  return async (signals) => {
    const readable = signals.filter((signal) => mayReach(signal.visibility, clearance) && textOf(signal));
    let vectors = await currentVectors(store.db, model, readable);
    if (readable.every(({ signal_id }) => vectors.has(signal_id))) return vectors;
    if (!centre) {
      // An endpoint is paid for, so two jobs must not both ask it.
      if (typeof config.embeddings === "object" && "base_url" in config.embeddings) await store.ref?.saveBeforeAct();
      centre = await calibrate(store, embedder);
      vectors = await currentVectors(store.db, model, readable);
    }
    const missing = readable.filter(({ signal_id }) => !vectors.has(signal_id));
    for (let start = 0; start < missing.length; start += BATCH_SIZE) {
      const batch = missing.slice(start, start + BATCH_SIZE);
      for (const [signal_id, vector] of await compute(store, embedder, batch, centre)) vectors.set(signal_id, vector);
      report?.(vectors.size);
    }
    return vectors;
  };
}

async function compute(
  store: Store,
  embedder: Embedder,
  batch: Embeddable[],
  centre: Float32Array,
): Promise<Map<string, Float32Array>> {
  const { model } = embedder;
  const computed = await embedder.embed(batch.map(textOf));
  const vectors = new Map<string, Float32Array>();
  await store.transaction(async (tx) => {
    for (const [index, signal] of batch.entries()) {
      const vector = unit(computed[index] ?? []);
      if (vector.length !== centre.length || vector.some(Number.isNaN)) {
        throw blocked("unexpected_answer", `${model} gave an unusable vector.`, "Check `embeddings` in hearsay.yaml.");
      }
      vectors.set(signal.signal_id, unpack(pack(vector)));
      await keep(tx, model, signal, vector, centre);
    }
  });
  return vectors;
}

/** Empty only when title and body are, which is all that a query for waiting signals can tell. */
function textOf(signal: SignalText): string {
  const { title, verbatim_excerpt } = signal;
  if (title === "" && verbatim_excerpt === "") return "";
  const body = subjectText(readBody(signal)).slice(0, 10 * MOST_CHARACTERS);
  const text = withoutAddresses(`${title} ${body}`).replace(/\s+/g, " ").trim() || ".";
  return text.slice(0, MOST_CHARACTERS).replace(/[\uD800-\uDBFF]$/, "");
}

async function currentVectors(db: Db, model: string, signals: Embeddable[]): Promise<Map<string, Float32Array>> {
  const stored = await storedVectors(
    db,
    model,
    signals.map(({ signal_id }) => signal_id),
  );
  const current = new Map<string, Float32Array>();
  for (const signal of signals) {
    const found = stored.get(signal.signal_id);
    if (found?.content === digest(textOf(signal))) current.set(signal.signal_id, found.vector);
  }
  return current;
}

/** A signal that was edited or erased while the model read it keeps nothing of its old text. */
async function keep(
  tx: Db,
  model: string,
  read: Embeddable,
  vector: Float32Array,
  centre: Float32Array,
): Promise<void> {
  const now = await tx
    .selectFrom("signals")
    .select(["signal_id", "created_at", "title", "verbatim_excerpt", "boilerplate"])
    .where("signal_id", "=", read.signal_id)
    .executeTakeFirst();
  if (!now || textOf(now) !== textOf(read)) return;
  const { signal_id, created_at } = now;
  const stored = { content: digest(textOf(now)), sketch: sketch(vector, centre), vector: pack(vector) };
  await saveVector(tx, { signal_id, model, created_at, compared: 0, ...stored });
}
