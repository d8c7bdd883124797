import { onTestFinished } from "vitest";
import { createSource } from "../../src/adapters/sources/index.ts";
import { SourceConfig } from "../../src/core/config/sources/index.ts";
import { discordWorld } from "./discord-world.ts";

/** The source alone, with a memory of its own and waits that are only noted. */
export async function discordStage(settings: object = {}, env?: object) {
  const world = await discordWorld();
  const stop = new AbortController();
  onTestFinished(() => {
    stop.abort();
    world.close();
  });
  const waits: number[] = [];
  const config = SourceConfig.parse({ ...world.config, ...settings });
  const sleep = async (ms: number) => void waits.push(ms);
  const source = createSource(config, { root: "", env: env ?? world.env, signal: stop.signal, sleep });
  const cursors = new Map();
  const items = new Map();

  async function read(sweep = false) {
    const events = [];
    const memory = {
      cursor: async (key: string) => cursors.get(key),
      known: async (scope: string) => [...items.values()].filter(({ source_scope }) => source_scope === scope),
      ownPosts: async () => new Set<string>(),
      since: config.since,
      sweep,
    };
    for await (const event of source.read(memory)) {
      events.push(event);
      if (event.type !== "page") continue;
      for (const item of event.items) items.set(item.source_id, item);
      for (const id of event.deleted ?? []) items.delete(id);
      for (const [key, value] of Object.entries(event.cursors ?? {})) cursors.set(key, value);
    }
    return { events, gaps: events.filter(({ type }) => type === "gap") };
  }

  function replyTo(id: string, body = "Fixed in 1.2.0.") {
    const to = items.get(id);
    const item = { idempotency_key: "reply-1", body, tries: 1, error: null };
    const channel = source.channelFor(to);
    return {
      send: (changes = {}) => channel.send({ ...item, ...changes }, to, stop.signal),
      find: () => channel.find(item, to, stop.signal),
    };
  }

  return { ...world, source, items, waits, stop, read, replyTo };
}
