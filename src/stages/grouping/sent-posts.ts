import { append } from "../../core/lists.ts";
import { UNKNOWN } from "../../core/records/common.ts";
import { isMarkedByHand } from "../../core/records/outbox.ts";
import { isChat, type Signal } from "../../core/records/signal.ts";
import { startOfDay } from "../../core/time/calendar.ts";
import { DAY_MS, laterBy } from "../../core/time/period.ts";
import { opensThread, threadKey } from "../../domain/reports/threads.ts";
import { listSentPosts, type SentPost } from "../../store/answers.ts";
import { rowsWhere } from "../../store/rows.ts";
import type { Db } from "../../store/schema.ts";

const MINUTE_MS = 60_000;
/** In chat, one answer often comes as several messages. */
const BURST_MS = 5 * MINUTE_MS;

/**
 * How a message follows a post: it was written after it in its `thread`, is an older message there with a later `edit`,
 * or is the `next` thing that the person who was told said in that channel.
 */
interface Following {
  post: SentPost;
  by: "thread" | "edit" | "next";
}

export type PostFinder = (signal: Signal) => Promise<Following | undefined>;

/** Reads Hearsay's posts once, and returns a function that finds the latest one that a signal follows. */
export async function loadPostFinder(tx: Db, timezone: string): Promise<PostFinder> {
  const byThread = new Map<string, SentPost[]>();
  const byReader = new Map<string, SentPost[]>();
  for (const post of await listSentPosts(tx)) {
    for (const key of threadKeysOf(post)) append(byThread, key, post);
    if (isChat(post) && post.author !== UNKNOWN) append(byReader, readerKey(post), post);
  }
  return async (signal) => {
    const inThread = byThread.get(threadKey(signal)) ?? [];
    const isLater = (post: SentPost): boolean =>
      post.signal_id !== signal.signal_id && isWrittenAfter(signal, post, timezone);
    const answered = opensThread(signal) ? undefined : inThread.findLast(isLater);
    if (answered) return { post: answered, by: "thread" };
    const edited = inThread.findLast((post) => isEditedAfter(signal, post));
    if (edited) return { post: edited, by: "edit" };
    const told = byReader.get(readerKey(signal))?.findLast(isLater);
    return told && (await isNextMessage(tx, signal, told)) ? { post: told, by: "next" } : undefined;
  };
}

/** The threads in which an answer to the post may arrive. */
function threadKeysOf(post: SentPost): Set<string> {
  const { source, source_scope, source_id, thread, receipt } = post;
  const keys = [thread, source_id].map((id) => threadKey({ source, source_scope, thread: id }));
  // A Discord thread that is started from a message is a channel of its own, with that message's id.
  const starters = source === "discord" ? [source_id, ...(receipt?.match(/\d+$/) ?? [])] : [];
  return new Set([...keys, ...starters.map((id) => threadKey({ source, source_scope: id, thread: id }))]);
}

function readerKey({ source, source_scope, author }: Pick<Signal, "source" | "source_scope" | "author">): string {
  return `${source}\0${source_scope}\0${author}`;
}

/** For a post that a person marked as sent, only the time of its draft is known. */
function earliestSending(post: SentPost): string {
  return isMarkedByHand(post) ? post.created_at : (post.sent_at ?? post.created_at);
}

/** Services round times to the second, and a table may give only the minute or the day. */
function isWrittenAfter({ created_at, observed_at }: Signal, post: SentPost, timezone: string): boolean {
  const [written, sent] = [Date.parse(created_at), Date.parse(earliestSending(post))];
  if (written > sent - 1000) return true;
  if (written % MINUTE_MS !== 0 || written <= sent - DAY_MS || Date.parse(observed_at) < sent) return false;
  return written > sent - MINUTE_MS || startOfDay(timezone, new Date(written)).getTime() === written;
}

function isEditedAfter({ revision, observed_at, source_updated_at }: Signal, post: SentPost): boolean {
  const sent = earliestSending(post);
  return revision > 1 && observed_at > sent && (source_updated_at ?? observed_at) > sent;
}

/** Whether it is among the first things that its author wrote in the channel, within a day of the post. */
async function isNextMessage(tx: Db, signal: Signal, post: SentPost): Promise<boolean> {
  const { source, source_scope, author, created_at } = signal;
  const sent = earliestSending(post);
  if (created_at > laterBy(sent, DAY_MS)) return false;
  const earlier = await rowsWhere(tx, "signals", { source, source_scope, author })
    .select("signal_id")
    .where("created_at", ">", sent)
    .where("created_at", "<", laterBy(created_at, -BURST_MS))
    .limit(1)
    .executeTakeFirst();
  return !earlier;
}
