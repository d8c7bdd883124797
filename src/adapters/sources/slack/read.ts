import { z } from "zod";
import { blocked, codeOf } from "../../../core/errors.ts";
import type { FeedbackItem } from "../../../core/ports/feedback.ts";
import type { Memory, SourceEvent } from "../../../core/ports/source.ts";
import type { AuthorRole } from "../../../core/records/signal.ts";
import { withCompleteOrGap } from "../failures.ts";
import {
  call,
  describeChannel,
  type Identity,
  INVITE_HINT,
  identify,
  listMessagePages,
  type Message,
  type Slack,
} from "./api.ts";
import { isUserMessage, ownMarker, toItem } from "./messages.ts";

const OVERLAP_SECONDS = 5 * 60;
/** History shows a reply only on its parent, so each run looks this far back for parents. A sweep looks at all. */
const THREAD_LIFE_SECONDS = 30 * 24 * 60 * 60;

interface Workspace {
  slack: Slack;
  me: Identity;
  findRole: FindRole;
}

const Flag = z.boolean().optional();
const UserInfo = z.object({ user: z.object({ is_admin: Flag, is_owner: Flag, is_bot: Flag }) });

type FindRole = (message: Message) => Promise<AuthorRole | undefined>;

export async function* readChannels(slack: Slack, channels: string[], memory: Memory): AsyncIterable<SourceEvent> {
  let workspace: Workspace | undefined;
  async function* read(channel: string): AsyncIterable<SourceEvent> {
    const me = workspace?.me ?? (await identify(slack));
    workspace ??= { slack, me, findRole: roleFinder(slack, me) };
    yield* readChannel(workspace, channel, memory);
  }
  for (const channel of new Set(channels)) yield* withCompleteOrGap(channel, read(channel));
}

async function* readChannel(
  { slack, me, findRole }: Workspace,
  scope: string,
  memory: Memory,
): AsyncIterable<SourceEvent> {
  const channel = await describeChannel(slack, scope);
  const visibility = channel.is_private || channel.is_ext_shared ? "private" : "internal";
  yield { type: "visibility", scope, visibility };

  const stored = await memory.cursor(scope);
  const resumeAt = typeof stored === "number" && !memory.sweep ? stored - OVERLAP_SECONDS : 0;
  const since = memory.since ? Date.parse(memory.since) / 1000 : 0;
  const from = Math.max(since, resumeAt);
  const ownPosts = await memory.ownPosts(scope);
  const listed = new Set<string>();
  let newest: number | undefined;
  let oldestParent = Number.POSITIVE_INFINITY;
  let isLimited = false;

  // The walk ends itself, because with `oldest` Slack would start from the old end, and the cursor would not advance.
  for await (const page of listMessagePages(slack, { channel: scope })) {
    // Only the first page moves the cursor. A later page's time may be newer than a reply that came to an earlier page.
    newest ??= Math.max(typeof stored === "number" ? stored : 0, ...page.messages.map(lastActive));
    oldestParent = Math.min(oldestParent, ...page.messages.map(({ ts }) => Number(ts)));
    isLimited ||= page.is_limited === true;
    for await (const messages of withReplies(slack, scope, page.messages, from)) {
      const items: FeedbackItem[] = [];
      for (const message of messages) {
        if (listed.has(message.ts) || !isUserMessage(message)) continue;
        listed.add(message.ts);
        if (Number(message.ts) < since || lastWritten(message) < from) continue;
        if (ownPosts.has(message.ts) || ownMarker(message, me)) continue;
        const item = toItem(message, scope, me.url);
        if (item) items.push({ ...item, visibility, author_role: await findRole(message) });
      }
      const deleted = messages.filter(({ subtype }) => subtype === "tombstone").map(({ ts }) => ts);
      yield { type: "page", scope, items, deleted };
    }
    if (oldestParent < resumeAt - THREAD_LIFE_SECONDS) break;
  }
  if (listed.size === 0 && channel.is_member === false)
    throw blocked("access_refused", `The app is not in ${scope}, and Slack shows it no messages.`, INVITE_HINT);

  const known = memory.sweep ? await memory.known(scope) : [];
  const deleted = known
    .filter(({ source_id }) => !listed.has(source_id) && Number(source_id) >= since)
    .filter(({ thread }) => !isLimited || Number(thread) >= oldestParent)
    .map(({ source_id }) => source_id);
  yield { type: "page", scope, items: [], deleted, cursors: { [scope]: newest } };
}

/** The parents, and then each thread among them that has had a reply since `from`. */
async function* withReplies(slack: Slack, channel: string, parents: Message[], from: number): AsyncIterable<Message[]> {
  yield parents;
  for (const { ts, latest_reply } of parents) {
    if (!latest_reply || Number(latest_reply) < from) continue;
    try {
      for await (const page of listMessagePages(slack, { channel, ts })) yield page.messages;
    } catch (error) {
      // It was deleted after it was listed.
      if (codeOf(error) !== "thread_not_found") throw error;
    }
  }
}

function lastWritten({ ts, edited }: Message): number {
  return Math.max(Number(ts), Number(edited?.ts ?? 0));
}

function lastActive(message: Message): number {
  return Math.max(lastWritten(message), Number(message.latest_reply ?? 0));
}

/** Tells staff and bots from the rest, asking once about each user. Staff are only known with `users:read`. */
function roleFinder(slack: Slack, { scopes }: Identity): FindRole {
  const roles = new Map<string, AuthorRole | undefined>();
  return async ({ user, bot_id }) => {
    if (user === "USLACKBOT") return "bot";
    // A person who posts through an app has a `bot_id` too, so the user's record decides where it can be read.
    if (!user || !scopes?.includes("users:read")) return bot_id ? "bot" : undefined;
    if (!roles.has(user)) roles.set(user, await fetchRole(slack, user));
    return roles.get(user);
  };
}

async function fetchRole(slack: Slack, id: string): Promise<AuthorRole | undefined> {
  try {
    const { user } = await call(slack, "users.info", UserInfo, { query: { user: id } });
    if (user.is_bot) return "bot";
    return user.is_admin || user.is_owner ? "staff" : undefined;
  } catch (error) {
    // Members of another organisation may be hidden from us.
    if (codeOf(error) === "access_refused") return undefined;
    throw error;
  }
}
