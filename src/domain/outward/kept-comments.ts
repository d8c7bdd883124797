import { isNothingWritten } from "../../adapters/sources/failures.ts";
import { IN_FLIGHT_MS } from "../../core/ports/channel.ts";
import type { Tracker, TrackerComment } from "../../core/ports/tracker.ts";
import { type CommentPlace, digestOf, findKeptComment, saveKeptComment } from "../../store/kept-comments.ts";
import type { KeptComment } from "../../store/schema.ts";
import type { Project } from "../project.ts";
import { findInFlight } from "./in-flight.ts";

export interface Kept {
  outcome: "posted" | "edited" | "unchanged";
  url: string;
}

/**
 * Makes Hearsay's comment with this key say `body`, and posts it once whatever crashes. It makes no request if the
 * comment last said the same, so a deleted one comes back with the next change. Call it under a lease that covers the key.
 */
export async function keepComment(
  context: Project,
  tracker: Tracker,
  { number, key, body }: { number: number; key: string; body: string },
): Promise<Kept> {
  const { store } = context;
  const place: CommentPlace = { source: tracker.source, scope: tracker.scope, number, key };
  const save = (changes: Partial<KeptComment>): Promise<void> =>
    store.transaction((tx) => saveKeptComment(tx, place, changes));
  async function settle(outcome: Kept["outcome"], { id, url }: TrackerComment): Promise<Kept> {
    await save({ comment_id: String(id), url, body_digest: digestOf(body), posting_at: null });
    return { outcome, url };
  }

  const kept = await findKeptComment(store.db, place);
  if (kept?.url && kept.body_digest === digestOf(body)) return { outcome: "unchanged", url: kept.url };
  // Until the write is on record, nobody knows what the comment says.
  await save({ body_digest: null });
  const edited = kept?.comment_id && (await tracker.editComment(Number(kept.comment_id), key, body));
  if (edited) return settle("edited", edited);

  // Even with no try on record there may be one, since a store can be restored or started anew.
  const found = await findPosted(context, tracker, place, kept?.posting_at);
  const current =
    found && (found.body.startsWith(`${body}\n\n<!--`) ? found : await tracker.editComment(found.id, key, body));
  if (current) return settle("edited", current);

  await save({ comment_id: null, url: null, posting_at: store.now() });
  const posted = await tracker.addComment(number, key, body).catch(async (error: unknown) => {
    await save({ posting_at: isNothingWritten(error) ? null : store.now() });
    const arrived = !isNothingWritten(error) && (await tracker.findComment(number, key));
    if (!arrived) throw error;
    return arrived;
  });
  return settle("posted", posted);
}

/** It waits only for what is left of the time that a post begun at `postingAt` can take. */
function findPosted(
  { store, signal }: Project,
  tracker: Tracker,
  { number, key }: CommentPlace,
  postingAt: string | null | undefined,
): Promise<TrackerComment | undefined> {
  const wait = postingAt ? Math.min(IN_FLIGHT_MS, Date.parse(postingAt) + IN_FLIGHT_MS - Date.parse(store.now())) : 0;
  return findInFlight(
    () => tracker.findComment(number, key),
    (found) => !found,
    signal,
    wait,
  );
}
