import { standIn } from "../support/stand-in.ts";
import { mishaps } from "./mishaps.ts";

export const CHANNEL = "C0FEEDBACK";
const PAGE = 3;

/** Slack's Web API, for one channel. `state` is there for a test to change. */
export async function slackWorld() {
  const token = ["xoxb", "made", "up"].join("-");
  const state = {
    now: Date.parse("2026-03-01") / 1000,
    messages: [],
    channel: { name: "feedback", is_private: false, is_member: true },
    scopes: "channels:history,channels:read,chat:write,users:read",
    me: { user: "hearsay", user_id: "UBOT", bot_id: "B1", url: "https://acme.slack.example/" },
    /** Answers in the service's place, when it returns something. */
    intercept: undefined,
  };
  const { now, next, switches } = mishaps();
  const posted = [];
  let [count, serial] = [0, 0];

  const stamp = (tied = false) => {
    state.now += tied ? 0 : 3600;
    return `${state.now}.${String(++serial).padStart(6, "0")}`;
  };
  const find = (ts) => state.messages.find((message) => message.ts === ts);
  const repliesTo = (ts) => state.messages.filter((message) => message.thread_ts === ts && message.ts !== ts);
  function add(text, fields = {}, tied = false) {
    state.messages.push({ ts: stamp(tied), user: `U${serial}`, text, ...fields });
    return state.messages.at(-1).ts;
  }

  function page(messages, query) {
    const start = query.cursor ? messages.findIndex(({ ts }) => ts === query.cursor) : 0;
    const next_cursor = messages[start + PAGE]?.ts ?? "";
    const shown = messages.slice(start, start + PAGE).map(({ metadata, ...message }) => {
      const latest_reply = repliesTo(message.ts).at(-1)?.ts;
      const thread = latest_reply && { thread_ts: message.ts, latest_reply };
      return { ...message, ...thread, ...(query.include_all_metadata && { metadata }) };
    });
    return { messages: shown, has_more: next_cursor !== "", response_metadata: { next_cursor } };
  }

  const methods = {
    "auth.test": () => state.me,
    "users.info": ({ user }) => ({ user: { is_admin: user === "UADMIN" } }),
    "conversations.info": () => ({
      channel: { ...state.channel, ...(now.access === "blank" && { is_member: false }) },
    }),
    "conversations.history"(query) {
      const parents = state.messages.filter(({ thread_ts, subtype }) => !thread_ts || subtype === "thread_broadcast");
      const wanted = parents.filter(({ ts }) => now.access !== "blank" && Number(ts) > Number(query.oldest ?? 0));
      // Given only `oldest`, Slack starts from the page that is nearest to it.
      if (!query.oldest || query.latest) return page(wanted.reverse(), query);
      const oldEnd = page(wanted, query);
      return { ...oldEnd, messages: oldEnd.messages.reverse() };
    },
    "conversations.replies": (query) =>
      find(query.ts) ? page([find(query.ts), ...repliesTo(query.ts)], query) : { error: "thread_not_found" },
    "chat.postMessage"({ text, thread_ts, metadata }) {
      if (next.delete("refused")) return { error: "restricted_action" };
      posted.push(text);
      const ts = add(text, { thread_ts, metadata, user: state.me.user_id });
      if (next.delete("lost")) throw new Error("lost");
      return { ts };
    },
  };

  const server = await standIn(async ({ url, headers, body }) => {
    await now.hook?.(++count);
    if (next.delete("throttled")) return { status: 429, headers: { "retry-after": "0" } };
    const method = url.pathname.replace("/api/", "");
    const query = body ? JSON.parse(body) : Object.fromEntries(url.searchParams);
    const usual = () => {
      if (headers.authorization !== `Bearer ${token}`) return { error: "invalid_auth" };
      if (query.channel && (query.channel !== CHANNEL || now.access === "denied"))
        return { error: "channel_not_found" };
      return methods[method](query);
    };
    const result = state.intercept?.(method, usual) ?? usual();
    return { headers: { "x-oauth-scopes": state.scopes }, body: { ok: !result.error, ...result } };
  });

  return {
    state,
    add,
    requests: server.requests,
    config: { kind: "slack", channels: [CHANNEL], api_url: `${server.url}/api` },
    env: { SLACK_BOT_TOKEN: token },
    post: (text, { tied } = {}) => add(text, {}, tied),
    reply: (thread_ts, text) => add(text, { thread_ts }),
    edit: (ts, text) => void Object.assign(find(ts), { text, edited: { ts: stamp() } }),
    remove(ts) {
      if (repliesTo(ts).length > 0)
        Object.assign(find(ts), { subtype: "tombstone", text: "This message was deleted." });
      else state.messages.splice(state.messages.indexOf(find(ts)), 1);
    },
    ...switches,
    ownPosts: () => posted,
    close: server.close,
  };
}
