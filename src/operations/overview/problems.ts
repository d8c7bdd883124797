import { sql } from "kysely";
import { INBOX_STATES } from "../../core/lifecycle.ts";
import type { AudienceView } from "../../stages/grouping/inbox/audience.ts";
import type { Test } from "../../stages/grouping/inbox/text-match.ts";

/** A test of a row of `clusters`. It costs nothing for a caller who is cleared for everything. */
export function knownProblems(view: AudienceView): Test {
  return view.audience === "private" ? sql`1 = 1` : view.knowsProblem;
}

export async function countProblems(view: AudienceView): Promise<{ problems: number; undecided: number }> {
  const counts = await view.store.db
    .selectFrom("clusters")
    .select(["status", ({ fn }) => fn.countAll().as("total")])
    // In the words of the index `clusters_reported`, or it is not used.
    .where(sql<boolean>`merged_into is null and reports > 0`)
    .where(knownProblems(view))
    .groupBy("status")
    .execute();
  const sum = (rows: typeof counts): number => rows.reduce((all, { total }) => all + Number(total), 0);
  return { problems: sum(counts), undecided: sum(counts.filter(({ status }) => INBOX_STATES.includes(status))) };
}
