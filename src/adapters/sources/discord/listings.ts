import { blocked, type HearsayError } from "../../../core/errors.ts";
import type { Api } from "./api.ts";
import { type Channel, Message, Messages, Threads } from "./schemas.ts";
import { compareIds } from "./snowflake.ts";

const PAGE_SIZE = 100;

/** Pages of the messages after an id, oldest first. It ends at an empty page, or once it has reached `until`. */
export async function* messagesAfter(
  api: Api,
  channel: string,
  after: string,
  until?: string | null,
): AsyncGenerator<{ messages: Message[]; last: string }> {
  for (let from = after; ; ) {
    const messages = await api.get(Messages, `/channels/${channel}/messages`, { after: from, limit: PAGE_SIZE });
    const last = messages.sort((a, b) => compareIds(a.id, b.id)).at(-1)?.id;
    if (last === undefined) return;
    if (compareIds(last, from) <= 0) throw noProgress(`messages in channel ${channel}`);
    yield { messages, last };
    if (until && compareIds(last, until) >= 0) return;
    from = last;
  }
}

/** Unlike a listing, this fails when the history may not be read, so undefined does mean deleted. */
export function findMessage(api: Api, channel: string, id: string): Promise<Message | undefined> {
  return api.find(Message, `/channels/${channel}/messages/${id}`);
}

export function archivedAt(thread: Channel): number {
  return Date.parse(thread.thread_metadata?.archive_timestamp ?? "") || 0;
}

/** A channel's threads that were archived at `floor` or later. */
export async function archivedThreads(
  api: Api,
  channel: string,
  kind: "public" | "private",
  floor: number,
): Promise<Channel[]> {
  const found = new Map<string, Channel>();
  for (let before: string | undefined; ; ) {
    const path = `/channels/${channel}/threads/archived/${kind}`;
    const { threads, has_more } = await api.get(Threads, path, { before, limit: PAGE_SIZE });
    const count = found.size;
    for (const thread of threads) found.set(thread.id, thread);
    const oldest = Math.min(...threads.map(archivedAt));
    if (!has_more || oldest < floor) return [...found.values()].filter((thread) => archivedAt(thread) >= floor);
    if (found.size === count) throw noProgress(`archived threads in channel ${channel}`);
    // `before` is exclusive, and the next thread may have been archived in the same instant.
    before = new Date(oldest + 1).toISOString();
  }
}

function noProgress(what: string): HearsayError {
  return blocked("no_progress", `Discord repeats a page of ${what}.`, "Nothing is lost; it is tried again next time.");
}
