import { githubSource } from "../../src/adapters/sources/github/index.ts";
import { GithubSource } from "../../src/core/config/sources/github.ts";

/** The source by itself, with its memory in maps and no real waiting. */
export function reader(
  world,
  {
    config = {},
    cursors = new Map(),
    stored = new Map(),
    env = world.env,
    signal = new AbortController().signal,
    changesIssues = false,
  } = {},
) {
  const waits = [];
  const sleep = async (ms) => void waits.push(ms);
  const source = githubSource(GithubSource.parse({ ...world.config, ...config }), {
    root: "",
    env,
    signal,
    sleep,
    changesIssues,
  });

  async function read({ sweep = false, since = undefined } = {}) {
    const before = world.requests.length;
    const memory = {
      sweep,
      since,
      cursor: async (key) => cursors.get(key),
      known: async () => [...stored.values()],
      ownPosts: async () => new Set(),
    };
    const run = { ids: [], deleted: [], last: undefined };
    for await (const event of source.read(memory)) {
      run.last = event;
      for (const item of event.items ?? []) {
        stored.set(item.source_id, item);
        run.ids.push(item.source_id);
      }
      for (const id of event.deleted ?? []) if (stored.delete(id)) run.deleted.push(id);
      for (const [key, value] of Object.entries(event.cursors ?? {})) cursors.set(key, structuredClone(value));
    }
    return { ...run, requests: world.requests.length - before };
  }

  const answer =
    (verb) =>
    (id, body = "Fixed in 2.0", idempotency_key = "reply-1") =>
      source.channelFor(stored.get(id))[verb]({ body, idempotency_key }, stored.get(id), signal);
  return { source, stored, cursors, waits, read, send: answer("send"), find: answer("find") };
}
