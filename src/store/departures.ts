import type { Db, Departure } from "./schema.ts";
import { upsert } from "./writing.ts";

export async function saveDeparture(tx: Db, departure: Omit<Departure, "last_move">): Promise<void> {
  const last = await tx.selectFrom("moves").select("sequence").orderBy("sequence", "desc").limit(1).executeTakeFirst();
  await upsert(tx, "departures", ["signal_id"], { ...departure, last_move: Number(last?.sequence ?? 0) });
}

/** By signal id. */
export async function departuresOf(db: Db, signal_ids: string[]): Promise<Map<string, Departure>> {
  const rows = await db.selectFrom("departures").selectAll().where("signal_id", "in", signal_ids).execute();
  return new Map(rows.map((row) => [row.signal_id, row]));
}

export async function dropDeparture(tx: Db, signal_id: string): Promise<void> {
  await tx.deleteFrom("departures").where("signal_id", "=", signal_id).execute();
}
