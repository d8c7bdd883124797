import { groupBy } from "../../core/lists.ts";
import { count } from "../../core/text.ts";
import { findUnreadAnswers } from "../../domain/problems/unread-answers.ts";
import type { Waiting } from "../../domain/step.ts";
import type { Db } from "../../store/schema.ts";

/** One wait for each problem that holds unread answers. It does not say what they mean, since nobody knows yet. */
export async function listAnswerWaits(db: Db, only?: string): Promise<Waiting[]> {
  const byProblem = groupBy(await findUnreadAnswers(db, only), ({ cluster_id }) => cluster_id);
  return [...byProblem].map(([cluster_id, answers]): Waiting => {
    const latest = answers.at(-1);
    // An answer that began a problem is also in the inbox, and closing that clears both.
    const dismiss =
      latest?.status === "clustered" ? `close ${cluster_id} --as answered --reason "Read"` : `mark-read ${cluster_id}`;
    const unread = `${count(answers.length, "unread answer")} to our ${latest?.post_kind}`;
    return {
      subject: cluster_id,
      kind: "follow_up",
      on: "a triager",
      why: `${unread}; if nothing is to be done, run \`hearsay cluster ${dismiss}\``,
      operation: "cluster show",
      input: { cluster_id },
      version: latest?.signal_id,
    };
  });
}
