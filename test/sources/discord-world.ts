import { once } from "node:events";
import { WebSocketServer } from "ws";
import { type StandInAnswer, type StandInRequest, standIn } from "../support/stand-in.ts";
import * as shapes from "./discord-shapes.ts";

export const [GUILD, TEXT, FORUM, BOT, OWNER, ANN, MODERATOR, BOT_ROLE, MOD_ROLE, SOLVED] = Array.from(
  { length: 10 },
  (_, index) => String(900_000_000_000_000_001n + BigInt(index)),
);
export const [VIEW, SEND, MANAGE_MESSAGES, HISTORY, MANAGE_THREADS, SEND_IN_THREADS] = [
  10n,
  11n,
  13n,
  16n,
  34n,
  38n,
].map((bit) => 1n << bit);
const PAGE = 3;
const TOKEN = "made-up-token";
const NAMES = { [BOT]: "hearsay", [OWNER]: "olga", [ANN]: "ann", [MODERATOR]: "mo" };
const userOf = (id: string) => ({ ...shapes.user, id, username: NAMES[id], ...(id === BOT && { bot: true }) });
const refusal = (status: number, code: number, message: string) => ({ status, body: { code, message } });

/** A server with one text channel and one forum. `post` writes in the one that `home` names. */
export async function discordWorld(home = TEXT) {
  let now = Date.parse("2026-06-01T00:00:00Z");
  let serial = 0n;
  let count = 0;
  let hook: ((count: number) => void | Promise<void>) | undefined;
  const state = {
    access: "granted",
    intent: true,
    hidden: [] as string[],
    botMay: VIEW | SEND | HISTORY | SEND_IN_THREADS,
    sessions: 1000,
    /** Answers in place of the stand-in, when it gives something. */
    intercept: undefined as ((request: StandInRequest) => StandInAnswer | undefined) | undefined,
    next: undefined as "throttle" | "lose" | "refuse" | undefined,
  };
  const channel = (id: string, type: number, name: string) => ({ id, type, name, guild_id: GUILD, flags: 0 });
  const tags = [{ ...shapes.tag, id: SOLVED, name: "Solved" }];
  const channels = new Map<string, Record<string, never>>([
    [TEXT, { ...channel(TEXT, 0, "bugs"), position: 0, permission_overwrites: [] }],
    [FORUM, { ...channel(FORUM, 15, "help"), position: 1, permission_overwrites: [], available_tags: tags }],
  ]);
  const messages = new Map();
  const exchanges: { request: StandInRequest; answer: StandInAnswer }[] = [];

  function newId(tied = false) {
    if (!tied) now += 3_600_000;
    return String((BigInt(now - 1_420_070_400_000) << 22n) + ++serial);
  }

  function write(where: string, content: string, { id = newId(), author = ANN, ...rest } = {}) {
    const timestamp = new Date(now).toISOString().replace("Z", "000+00:00");
    messages.set(id, { ...shapes.message, id, channel_id: where, content, timestamp, author: userOf(author), ...rest });
    channels.get(where).last_message_id = id;
    if (channels.get(where).thread_metadata) channels.get(where).thread_metadata.archived = false;
    return id;
  }

  function openThread(parent_id: string, name: string, { id = newId(), type = 11 } = {}) {
    const thread_metadata = { ...shapes.threadMetadata, archive_timestamp: new Date(now).toISOString() };
    channels.set(id, { ...shapes.thread, ...channel(id, type, name), parent_id, owner_id: ANN, thread_metadata });
    return id;
  }

  /** The thread shares the message's id, and holds only a pointer to it. */
  function beginThread(id: string) {
    const { channel_id } = messages.get(id);
    openThread(channel_id, "Thread", { id });
    write(id, "", { type: 21, message_reference: { type: 0, channel_id, message_id: id } });
    return id;
  }

  function archive(...ids: string[]) {
    now += 3_600_000;
    const archived = { archived: true, archive_timestamp: new Date(now).toISOString() };
    for (const id of ids) Object.assign(channels.get(id).thread_metadata, archived);
  }

  const replyingTo = (id: string, channel_id = TEXT) => ({
    type: 19,
    message_reference: { type: 0, channel_id, message_id: id },
  });
  const threads = () => [...channels.values()].filter(({ thread_metadata }) => thread_metadata);
  const shown = (message) => (state.intent ? message : { ...message, content: "", attachments: [], components: [] });

  function guildRoute(rest: string): StandInAnswer {
    const botMay = state.access === "blank" ? state.botMay & ~HISTORY : state.botMay;
    const roles = Object.entries({ [GUILD]: VIEW, [BOT_ROLE]: botMay, [MOD_ROLE]: MANAGE_MESSAGES }).map(
      ([id, bits]) => ({ ...shapes.role, id, permissions: String(bits) }),
    );
    const all = [...channels.values()].filter(({ id }) => !state.hidden.includes(id));
    if (rest === "") return { body: { ...shapes.guild, id: GUILD, owner_id: OWNER, roles } };
    if (rest === "/channels") return { body: all.filter(({ thread_metadata }) => !thread_metadata) };
    if (rest === "/threads/active")
      return {
        body: { threads: threads().filter((each) => !each.thread_metadata.archived), members: [], has_more: false },
      };
    const id = rest.replace("/members/", "");
    const held = { [BOT]: [BOT_ROLE], [MODERATOR]: [MOD_ROLE] }[id];
    return held ? { body: { ...shapes.member, user: userOf(id), roles: held } } : refusal(404, 10007, "Unknown Member");
  }

  function channelRoute(id: string, rest: string, { method, url, body }: StandInRequest): StandInAnswer {
    if (!channels.has(id)) return refusal(404, 10003, "Unknown Channel");
    if (state.hidden.includes(id)) return refusal(403, 50001, "Missing Access");
    if (rest === "") return { body: channels.get(id) };
    if (method === "POST") return accept(id, JSON.parse(body));
    if (rest.startsWith("/threads/archived/")) {
      const time = (thread) => Date.parse(thread.thread_metadata.archive_timestamp);
      const before = Date.parse(url.searchParams.get("before") ?? "2100-01-01");
      const found = threads()
        .filter((each) => each.parent_id === id && each.thread_metadata.archived && time(each) < before)
        .filter(({ type }) => (type === 12) === rest.endsWith("private"))
        .sort((a, b) => time(b) - time(a));
      return { body: { threads: found.slice(0, PAGE), members: [], has_more: found.length > PAGE } };
    }
    const here = [...messages.values()].filter(({ channel_id }) => channel_id === id).map(shown);
    if (rest === "/messages") {
      const later = here.filter((message) => BigInt(message.id) > BigInt(url.searchParams.get("after")));
      return { body: state.access === "blank" ? [] : later.slice(0, PAGE).reverse() };
    }
    if (state.access === "blank") return refusal(403, 50001, "Missing Access");
    const message = here.find((each) => rest === `/messages/${each.id}`);
    return message ? { body: message } : refusal(404, 10008, "Unknown Message");
  }

  function accept(where: string, { content, message_reference }): StandInAnswer {
    const { next } = state;
    state.next = undefined;
    if (next === "refuse") return refusal(403, 50013, "Missing Permissions");
    if (channels.get(where).thread_metadata?.locked) return refusal(403, 160005, "Thread is locked");
    // The message that a thread was begun from is in the parent channel, and cannot be answered from the thread.
    const answered = message_reference?.message_id;
    if (answered && messages.get(answered)?.channel_id !== where) return refusal(400, 50035, "Invalid Form Body");
    const id = write(where, content, { author: BOT, ...(answered && replyingTo(answered, where)) });
    if (next === "lose") throw new Error("lost");
    return { body: messages.get(id) };
  }

  function route(request: StandInRequest): StandInAnswer {
    const path = request.url.pathname;
    if (request.headers.authorization !== `Bot ${TOKEN}`) return refusal(401, 0, "401: Unauthorized");
    if (state.next === "throttle") {
      state.next = undefined;
      return { status: 429, body: { code: 0, message: "Slow down.", retry_after: 0.05, global: false } };
    }
    if (path === "/users/@me") return { body: { ...userOf(BOT), mfa_enabled: false, locale: "en-US" } };
    if (path === "/applications/@me")
      return { body: { ...shapes.application, id: BOT, owner: userOf(OWNER), flags: state.intent ? 1 << 19 : 0 } };
    if (path === "/gateway/bot") {
      const session_start_limit = {
        max_concurrency: 1,
        remaining: state.sessions,
        reset_after: 7_200_000,
        total: 1000,
      };
      return { body: { url: server.url.replace("http", "ws"), shards: 1, session_start_limit } };
    }
    if (state.access === "denied") return refusal(403, 50001, "Missing Access");
    const [, kind, id, rest] = path.match(/^\/(guilds|channels)\/(\d+)(.*)$/);
    return kind === "guilds" ? guildRoute(rest) : channelRoute(id, rest, request);
  }

  const server = await standIn(async (request) => {
    await hook?.(++count);
    const answer = state.intercept?.(request) ?? route(request);
    exchanges.push({ request, answer: structuredClone(answer) });
    return answer;
  });
  const gateway = new WebSocketServer({ server: server.http });

  return {
    config: { kind: "discord", guild: GUILD, api_url: server.url },
    env: { DISCORD_TOKEN: TOKEN },
    hasBlankAnswers: true,
    post(text: string, { tied = false } = {}) {
      const id = newId(tied);
      return write(home === FORUM ? openThread(FORUM, text.slice(0, 100), { id }) : TEXT, text, { id });
    },
    reply: (id: string, text: string) => (home === FORUM ? write(id, text) : write(TEXT, text, replyingTo(id))),
    edit: (id: string, content: string) =>
      void Object.assign(messages.get(id), { content, edited_timestamp: new Date(++now).toISOString() }),
    remove(id: string) {
      messages.delete(id);
      channels.delete(id);
    },
    ...(home === FORUM && {
      setClosed: (id: string, locked: boolean) => void Object.assign(channels.get(id).thread_metadata, { locked }),
    }),
    onRequest(next) {
      hook = next;
    },
    setAccess: (access: string) => void Object.assign(state, { access }),
    throttleOnce: () => void Object.assign(state, { next: "throttle" }),
    loseNextAnswer: () => void Object.assign(state, { next: "lose" }),
    refuseNextPost: () => void Object.assign(state, { next: "refuse" }),
    ownPosts: () => [...messages.values()].filter(({ author }) => author.id === BOT).map(({ content }) => content),
    close() {
      for (const client of gateway.clients) client.terminate();
      server.close();
    },

    /** Greets the next gateway connection, and waits until it has identified itself. */
    async nextSession(heartbeat_interval = 40_000) {
      const [socket] = await once(gateway, "connection");
      socket.send(JSON.stringify({ op: 10, d: { heartbeat_interval } }));
      const identify = JSON.parse(String((await once(socket, "message"))[0]));
      const dispatch = (t: string, d: object) => socket.send(JSON.stringify({ op: 0, s: 7, t, d }));
      return { socket, identify, dispatch };
    },
    ...{ state, channels, messages, exchanges, write, openThread, beginThread, archive, replyingTo },
  };
}
