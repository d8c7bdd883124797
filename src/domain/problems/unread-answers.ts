import { SET_ASIDE_STATES, type State } from "../../core/lifecycle.ts";
import { ERASED, type Signal } from "../../core/records/signal.ts";
import type { AnswerRow, Db } from "../../store/schema.ts";
import { selectSignals } from "../../store/signals/read.ts";

/** Whoever moves a problem to one of these has read what was said in it. Merging a fix, say, shows no such thing. */
const DECIDED: readonly State[] = [...SET_ASIDE_STATES, "accepted", "reopened", "closed"];

type UnreadAnswer = Pick<AnswerRow, "signal_id" | "post_kind"> & { cluster_id: string; status: State };

/**
 * The answers to Hearsay's posts that no person has marked as read, oldest first. A person's later decision on the
 * problem counts as reading; one by a model, an agent or Hearsay itself does not.
 */
export function findUnreadAnswers(db: Db, only?: string): Promise<UnreadAnswer[]> {
  return db
    .selectFrom("answers")
    .crossJoin("signals")
    .crossJoin("clusters")
    .whereRef("signals.signal_id", "=", "answers.signal_id")
    .whereRef("clusters.cluster_id", "=", "signals.cluster_id")
    .$if(only !== undefined, (query) => query.where("signals.cluster_id", "=", only ?? ""))
    .where("read_by", "is", null)
    .where("content_hash", "<>", ERASED)
    .where(({ not, exists, selectFrom }) =>
      not(
        exists(
          selectFrom("moves")
            .select("moves.at")
            .whereRef("moves.cluster_id", "=", "signals.cluster_id")
            .whereRef("moves.at", ">=", "answers.shown_since")
            .where("moves.to", "in", DECIDED)
            .where("moves.actor", "<>", "hearsay")
            .where("moves.actor", "not like", "agent:%")
            .where("moves.actor", "not like", "mcp:%"),
        ),
      ),
    )
    .select(["answers.signal_id", "post_kind", "clusters.cluster_id", "clusters.status"])
    .orderBy("signals.created_at")
    .orderBy("signals.source_id")
    .execute();
}

/** One problem's unread answers, with their text. */
export async function loadUnreadAnswers(db: Db, cluster_id: string): Promise<Signal[]> {
  const unread = new Set((await findUnreadAnswers(db, cluster_id)).map(({ signal_id }) => signal_id));
  if (unread.size === 0) return [];
  const answers = await selectSignals(db)
    .where("cluster_id", "=", cluster_id)
    .where("signal_id", "in", db.selectFrom("answers").select("signal_id"))
    .execute();
  return answers.filter(({ signal_id }) => unread.has(signal_id));
}
