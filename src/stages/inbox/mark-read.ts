import type { Signal } from "../../core/records/signal.ts";
import type { Actor } from "../../core/roles.ts";
import { loadUnreadAnswers } from "../../domain/problems/unread-answers.ts";
import { markAnswersRead } from "../../store/answers.ts";
import { getCluster } from "../../store/clusters.ts";
import { resolveId } from "../../store/resolve-id.ts";
import type { Store } from "../../store/store.ts";

/** Marks a problem's unread answers, or `only` those named. It returns them, since one may have come since the caller looked. */
export function markRead(
  store: Store,
  actor: Actor,
  id: string,
  only: readonly string[],
): Promise<{ cluster_id: string; answers: Signal[] }> {
  return store.transaction(async (tx) => {
    const { cluster_id } = await getCluster(tx, id);
    const named = new Set<string>();
    for (const typed of only) named.add(await resolveId(tx, "signals", typed));
    const unread = await loadUnreadAnswers(tx, cluster_id);
    const answers = unread.filter(({ signal_id }) => named.size === 0 || named.has(signal_id));
    const ids = answers.map(({ signal_id }) => signal_id);
    await markAnswersRead(tx, ids, actor.id);
    return { cluster_id, answers };
  });
}
