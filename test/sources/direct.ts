import { onTestFinished } from "vitest";
import { createSource } from "../../src/adapters/sources/index.ts";
import { SourceConfig } from "../../src/core/config/sources/index.ts";
import type { World } from "./world.ts";

/** A source used without the collector, remembering what a store would. */
export function direct(world: World, settings: object = {}, env = world.env) {
  onTestFinished(() => world.close());
  const { signal } = new AbortController();
  const config = SourceConfig.parse({ ...world.config, ...settings });
  const source = createSource(config, { root: ".", env, signal, sleep: async () => {} });
  const cursors = {};
  const known = new Map();

  async function read({ sweep = false, since = undefined } = {}) {
    const memory = { cursor: async (key) => cursors[key], known: async () => [...known.values()] };
    const events = [];
    for await (const event of source.read({ ...memory, ownPosts: async () => new Set(), sweep, since })) {
      events.push(event);
      Object.assign(cursors, event.cursors);
      for (const item of event.items ?? []) known.set(item.source_id, item);
    }
    const items = events.flatMap((event) => event.items ?? []);
    return {
      events,
      items,
      bodies: items.map(({ body }) => body).sort(),
      deleted: events.flatMap((event) => event.deleted ?? []),
      gaps: events.filter(({ type }) => type === "gap"),
    };
  }

  const act =
    (verb: "send" | "find") =>
    (id: string, body = "Fixed in 1.2.0.") =>
      source.channelFor(known.get(id))[verb]({ idempotency_key: "reply-1", body }, known.get(id), signal);
  return { source, read, send: act("send"), find: act("find") };
}
