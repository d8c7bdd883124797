import { unpack } from "../core/vectors.ts";
import type { Db, Tables } from "./schema.ts";
import { upsert } from "./writing.ts";

const IDS_AT_ONCE = 500;

type Row = Tables["signal_vectors"];
export type StoredVector = Pick<Row, "content"> & { vector: Float32Array };

export async function storedVectors(db: Db, model: string, ids: readonly string[]): Promise<Map<string, StoredVector>> {
  const found = new Map<string, StoredVector>();
  for (let start = 0; start < ids.length; start += IDS_AT_ONCE) {
    const rows = await db
      .selectFrom("signal_vectors")
      .select(["signal_id", "content", "vector"])
      .where("signal_id", "in", ids.slice(start, start + IDS_AT_ONCE))
      .where("model", "=", model)
      .execute();
    for (const { signal_id, vector, ...rest } of rows) found.set(signal_id, { ...rest, vector: unpack(vector) });
  }
  return found;
}

export async function saveVector(tx: Db, row: Row): Promise<void> {
  await upsert(tx, "signal_vectors", ["signal_id"], row);
}

/** Grouping has replaced these signals' matches, so meaning has to be added to them again. */
export async function outdateComparisons(tx: Db, ids: readonly string[]): Promise<void> {
  for (let start = 0; start < ids.length; start += IDS_AT_ONCE) {
    await tx
      .updateTable("signal_vectors")
      .set({ compared: 0 })
      .where("signal_id", "in", ids.slice(start, start + IDS_AT_ONCE))
      .execute();
  }
}

export async function storedCentre(db: Db, model: string): Promise<Float32Array | undefined> {
  const row = await db.selectFrom("vector_models").select("centre").where("model", "=", model).executeTakeFirst();
  return row && Float32Array.from(JSON.parse(row.centre));
}

/** Drops whatever was computed under this name before. */
export async function startModel(tx: Db, model: string, centre: Float32Array): Promise<void> {
  await tx.deleteFrom("signal_vectors").where("model", "=", model).execute();
  await tx.deleteFrom("vector_models").where("model", "=", model).execute();
  await tx
    .insertInto("vector_models")
    .values({ model, centre: JSON.stringify([...centre]) })
    .execute();
}

/** Copies these signals' vectors, and every model's centre, into a store that has none. */
export async function copyVectors(from: Db, to: Db, ids: readonly string[]): Promise<void> {
  const models = await from.selectFrom("vector_models").selectAll().execute();
  const vectors = await from.selectFrom("signal_vectors").selectAll().where("signal_id", "in", ids).execute();
  for (const model of models) await to.insertInto("vector_models").values(model).execute();
  for (const vector of vectors) await saveVector(to, vector);
}
