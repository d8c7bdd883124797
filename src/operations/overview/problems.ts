import { sql } from "kysely";
import { INBOX_STATES } from "../../core/lifecycle.ts";
import type { Db } from "../../store/schema.ts";

export async function countProblems(db: Db): Promise<{ problems: number; undecided: number }> {
  const counts = await db
    .selectFrom("clusters")
    .select(["status", ({ fn }) => fn.countAll().as("total")])
    // In the words of the index `clusters_reported`, or it is not used.
    .where(sql<boolean>`merged_into is null and reports > 0`)
    .groupBy("status")
    .execute();
  const sum = (rows: typeof counts): number => rows.reduce((all, { total }) => all + Number(total), 0);
  return { problems: sum(counts), undecided: sum(counts.filter(({ status }) => INBOX_STATES.includes(status))) };
}
