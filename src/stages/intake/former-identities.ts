import type { FeedbackItem } from "../../core/ports/feedback.ts";
import { ERASED } from "../../core/records/signal.ts";
import type { Db } from "../../store/schema.ts";
import { identityKey, type PreparedItem, prepareItem } from "./prepare.ts";
import { findStored } from "./store-items.ts";

/**
 * Earlier releases read some exports as plain rows, which gave them other identities. The function returned leaves a
 * report that was stored in that way under its identity, and puts its replies beside it.
 */
export function createIdentityKeeper(db: Db): (item: PreparedItem, formerly?: FeedbackItem) => Promise<PreparedItem> {
  const kept = new Map<string, Pick<PreparedItem, "source" | "source_scope" | "thread">>();
  return async (item, formerly) => {
    const former = formerly && (await prepareItem(formerly));
    const stored = former && (await findStored(db, [former])).get(identityKey(former));
    // A plain row's id may be that of an unrelated row from another file.
    const isSame =
      stored &&
      ((stored.content_hash === ERASED && !former.created_at) ||
        stored.created_at === former.created_at ||
        (stored.title === former.title && stored.verbatim_excerpt === former.body) ||
        stored.source_url === former.source_url);
    if (!isSame) {
      const opener = item.thread && kept.get(identityKey({ ...item, source_id: item.thread }));
      return opener ? { ...item, ...opener } : item;
    }
    const { source, source_scope, source_id, thread } = stored;
    kept.set(identityKey(item), { source, source_scope, thread });
    return { ...item, source, source_scope, source_id, thread, author: former.author };
  };
}
