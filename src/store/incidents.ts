import type { Incident } from "../core/records/lesson-review.ts";
import type { Db } from "./schema.ts";

export async function recordIncident(tx: Db, incident: Incident): Promise<void> {
  await tx.insertInto("incidents").values(incident).execute();
}
