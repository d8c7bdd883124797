import { z } from "zod";
import type { FeedSource } from "../../../core/config/sources/feed.ts";
import { blocked, HearsayError } from "../../../core/errors.ts";
import type { Memory, Source, SourceEvent, Surroundings } from "../../../core/ports/source.ts";
import { ok, problem } from "../../../core/records/diagnosis.ts";
import { count } from "../../../core/text.ts";
import { type HttpAnswer, request } from "../../../system/http.ts";
import { digest } from "../../../system/ids.ts";
import type { FeedEntry } from "./entries.ts";

const ACCEPT = "application/atom+xml, application/rss+xml, application/xml;q=0.9, */*;q=0.5";

/** The ids and the ETag that the feed had when it was last read. */
const Cursor = z.object({ ids: z.array(z.string()), etag: z.string().nullable() }).catch({ ids: [], etag: null });

type Download = (etag?: string | null) => Promise<HttpAnswer>;

/** An RSS or Atom feed. It shows only its latest entries, so one that is missing has not been deleted. */
export function feedSource(config: FeedSource, surroundings: Surroundings): Source {
  const scope = config.name ?? defaultName(new URL(config.url));
  const download: Download = (etag) => downloadFeed(config, surroundings, etag);
  return {
    source: "feed",
    name: scope,
    read: (memory) => readFeed(scope, download, memory),
    channelFor: () => undefined,
    async examine() {
      try {
        const entries = await readEntries(await download());
        return [ok(`feed ${scope}`, `It holds ${count(entries.length, "entry", "entries")}.`)];
      } catch (error) {
        if (error instanceof HearsayError) return [problem(`feed ${scope}`, error.message, error.hint)];
        throw error;
      }
    },
  };
}

/** The query tells feeds apart but may hold a key, so the name has only a hash of it. */
function defaultName({ host, pathname, search }: URL): string {
  return `${host}${pathname}${search && `?${digest(search).slice(-8)}`}`;
}

async function* readFeed(scope: string, download: Download, memory: Memory): AsyncGenerator<SourceEvent> {
  const last = Cursor.parse(await memory.cursor(scope));
  const answer = await download(memory.sweep ? null : last.etag);
  // Being able to fetch a feed from this machine does not show that it is public.
  yield { type: "visibility", scope, visibility: "private" };
  if (answer.status === 304) return yield { type: "complete", scope };

  const entries = await readEntries(answer);
  if (entries.length === 0 && last.ids.length > 0) {
    const hint = "Check that its key is still valid. Some sites answer a stranger with an empty feed.";
    return yield { type: "gap", scope, reason: "The feed had entries, and is now empty.", hint };
  }
  const oldest = Date.parse(memory.since ?? "");
  const items = entries
    .filter((entry) => !(Date.parse(entry.source_updated_at ?? entry.created_at ?? "") < oldest))
    .map((entry) => ({ ...entry, source: "feed", source_scope: scope, visibility: "private" as const }));
  yield { type: "page", scope, items };

  const ids = new Set(entries.map(({ source_id }) => source_id));
  const hasTurnedOver = last.ids.length > 0 && !last.ids.some((id) => ids.has(id));
  if (hasTurnedOver) {
    const reason = "Every entry is new since the last run, so others may have come and gone unread.";
    yield { type: "gap", scope, reason, hint: "Read it more often with `every`, and import what was missed." };
  }
  yield { type: "page", scope, items: [], cursors: { [scope]: { ids: [...ids], etag: answer.headers.get("etag") } } };
  if (!hasTurnedOver) yield { type: "complete", scope };
}

async function downloadFeed(
  { url, token_env }: FeedSource,
  { env, signal, sleep }: Surroundings,
  etag?: string | null,
): Promise<HttpAnswer> {
  const token = token_env && env[token_env]?.trim();
  if (token_env && !token) throw blocked("missing_token", `${token_env} is not set.`, "Set it to the feed's token.");
  const headers = {
    accept: ACCEPT,
    ...(token && { authorization: `Bearer ${token}` }),
    ...(etag && { "if-none-match": etag }),
  };
  const answer = await request({ base: url, signal, sleep, headers: () => headers }, new URL(url).href);
  const { status } = answer;
  if (status === 200 || (status === 304 && etag)) return answer;
  const hint = status === 401 || status === 403 ? "Name a valid token with token_env." : "Check the feed's url.";
  throw blocked("feed_unreadable", `${answer.url.host}${answer.url.pathname} answered ${status}.`, hint);
}

async function readEntries({ bytes, headers, url }: HttpAnswer): Promise<FeedEntry[]> {
  const { parseFeed } = await import("./entries.ts");
  const feed = parseFeed(bytes, headers.get("content-type"), url);
  if ("entries" in feed) return feed.entries.filter(({ title, body }) => title !== "" || body !== "");
  const hint = "Check that url is the feed's own address.";
  throw blocked("feed_unreadable", `${url.host}${url.pathname} ${feed.fault}.`, hint);
}
