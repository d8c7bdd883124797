import type { OutboxItem } from "../../core/records/outbox.ts";
import { mayReach, type Visibility } from "../../core/records/signal.ts";
import { mayBePerson } from "../../core/roles.ts";
import { latestDecision } from "../../store/decisions.ts";
import type { Db } from "../../store/schema.ts";
import { getSignal } from "../../store/signals/read.ts";

/**
 * Whether a comment that `audience` can read may approve the draft. The forge does not show a draft, so this leaves out
 * a model's words, and whatever goes to a narrower audience.
 */
export async function mayApproveUnread(db: Db, item: OutboxItem, audience: Visibility): Promise<boolean> {
  if (item.kind === "issue") return false;
  const decision = item.kind === "reply" ? undefined : await latestDecision(db, item.cluster_id);
  if (decision?.assessment.drafted || (decision?.assessment.tell_reporter && !mayBePerson(decision.decided_by)))
    return false;
  return mayReach((await getSignal(db, item.signal_id)).visibility, audience);
}
