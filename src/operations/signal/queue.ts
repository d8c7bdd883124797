import { sql } from "kysely";
import { z } from "zod";
import { mayReach, Relevance, Visibility } from "../../core/records/signal.ts";
import { clearanceOf } from "../../core/roles.ts";
import { selectSignals } from "../../store/signals/read.ts";
import { Count, projectOperation } from "../operation.ts";

/** Written out, to match the partial index `signals_unchecked`. */
export const IS_UNCHECKED = sql<boolean>`relevance <> 'relevant' and labelled_by <> 'person' and historical = 0
  and author_role = 'reporter' and signals.status <> 'observed' and content_hash <> 'erased'`;

export const queue = projectOperation({
  permission: "read",
  remote: { reads: true },
  input: z.strictObject({
    relevance: Relevance.exclude(["relevant"]).default("uncertain"),
    limit: Count.max(200, "expected 200 or fewer").default(20),
  }),
  async run({ relevance, limit }, { store: { db } }, actor) {
    const cleared = Visibility.options.filter((visibility) => mayReach(visibility, clearanceOf(actor)));
    const unchecked = db.selectFrom("signals").where(IS_UNCHECKED).where("visibility", "in", cleared);
    const counts = await unchecked
      .select(["relevance", db.fn.countAll().as("total")])
      .groupBy("relevance")
      .execute();
    const totals = { uncertain: 0, irrelevant: 0 };
    for (const row of counts) if (row.relevance !== "relevant") totals[row.relevance] = Number(row.total);
    const signals = await selectSignals(db)
      .clearOrderBy()
      .where(IS_UNCHECKED)
      .where("visibility", "in", cleared)
      .where("relevance", "=", relevance)
      // A wrong exclusion is likeliest where the classifier was least sure.
      .$if(relevance === "irrelevant", (query) => query.orderBy("confidence"))
      .orderBy("created_at", "desc")
      .orderBy("signal_id")
      .limit(limit)
      .execute();
    return { totals, signals };
  },
});
