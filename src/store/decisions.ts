import { Decision } from "../core/records/decision.ts";
import { rowsWhere } from "./rows.ts";
import type { Db } from "./schema.ts";

const COLUMNS = Decision.keyof().options;

export function getDecision(db: Db, decision_id: string): Promise<Decision> {
  return db.selectFrom("decisions").select(COLUMNS).where("decision_id", "=", decision_id).executeTakeFirstOrThrow();
}

export function latestDecision(db: Db, cluster_id: string): Promise<Decision | undefined> {
  return rowsWhere(db, "decisions", { cluster_id }).select(COLUMNS).orderBy("sequence", "desc").executeTakeFirst();
}

export async function addDecision(tx: Db, decision: Decision): Promise<void> {
  await tx.insertInto("decisions").values(decision).execute();
}
