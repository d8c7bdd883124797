import { ERASED } from "../core/records/signal.ts";
import { unpack } from "../core/vectors.ts";
import { chunks } from "./chunks.ts";
import { rowsWhere } from "./rows.ts";
import type { Db, SignalVectorRow, Tables } from "./schema.ts";
import { insertRows, upsert } from "./writing.ts";

export type StoredVector = Pick<SignalVectorRow, "content"> & { vector: Float32Array };

export async function storedVectors(db: Db, model: string, ids: readonly string[]): Promise<Map<string, StoredVector>> {
  const found = new Map<string, StoredVector>();
  for (const some of chunks(ids)) {
    const rows = await rowsWhere(db, "signal_vectors", { model })
      .select(["signal_id", "content", "vector"])
      .where("signal_id", "in", some)
      .execute();
    for (const { signal_id, vector, ...rest } of rows) found.set(signal_id, { ...rest, vector: unpack(vector) });
  }
  return found;
}

export async function saveVector(tx: Db, row: SignalVectorRow): Promise<void> {
  await upsert(tx, "signal_vectors", ["signal_id"], row);
}

/** Grouping has replaced these signals' matches, so meaning has to be added to them again. */
export async function outdateComparisons(tx: Db, ids: readonly string[]): Promise<void> {
  for (const some of chunks(ids)) {
    await tx.updateTable("signal_vectors").set({ compared: 0 }).where("signal_id", "in", some).execute();
  }
}

export async function markCompared(tx: Db, signal_id: string): Promise<void> {
  await tx.updateTable("signal_vectors").set({ compared: 1 }).where("signal_id", "=", signal_id).execute();
}

/** Stores nothing for a signal that was erased while the model read it. */
export async function saveHeadingVector(tx: Db, row: Tables["heading_vectors"]): Promise<void> {
  const signal = await rowsWhere(tx, "signals", { signal_id: row.signal_id }).select("content_hash").executeTakeFirst();
  if (signal?.content_hash !== ERASED) await upsert(tx, "heading_vectors", ["signal_id"], row);
}

export async function eraseVectors(tx: Db, signal_id: string): Promise<void> {
  await tx.deleteFrom("signal_vectors").where("signal_id", "=", signal_id).execute();
  await tx.deleteFrom("heading_vectors").where("signal_id", "=", signal_id).execute();
}

export async function storedCentre(db: Db, model: string): Promise<Float32Array | undefined> {
  const row = await db.selectFrom("vector_models").select("centre").where("model", "=", model).executeTakeFirst();
  return row && Float32Array.from(JSON.parse(row.centre));
}

/** Drops whatever was computed under this name before. */
export async function startModel(tx: Db, model: string, centre: Float32Array): Promise<void> {
  await tx.deleteFrom("signal_vectors").where("model", "=", model).execute();
  await tx.deleteFrom("vector_models").where("model", "=", model).execute();
  await insertRows(tx, "vector_models", { model, centre: JSON.stringify([...centre]) });
}

/** Copies these signals' vectors, and every model's centre, into a store that has none. */
export async function copyVectors(from: Db, to: Db, ids: readonly string[]): Promise<void> {
  const models = await from.selectFrom("vector_models").selectAll().execute();
  const vectors = await from.selectFrom("signal_vectors").selectAll().where("signal_id", "in", ids).execute();
  for (const model of models) await to.insertInto("vector_models").values(model).execute();
  for (const vector of vectors) await saveVector(to, vector);
}
