import { type Query, type QueryClient, useQueryClient } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import { request } from "./client.ts";

const RECONNECT_MS = 2000;
/** The overview counts every signal, and each open tab shows it, so it is refreshed at most every five seconds. */
const OVERVIEW_GAP_MS = 5000;

function isOverview({ queryKey }: Query): boolean {
  return queryKey[0] === "overview";
}

/** A query that is under way may have begun before the change, so it is read once more when it ends. */
async function reread(queries: QueryClient, predicate: (query: Query) => boolean): Promise<void> {
  const underWay = queries.getQueryCache().findAll({ predicate, fetchStatus: "fetching" });
  await queries.invalidateQueries({ predicate }, { cancelRefetch: false });
  await queries.invalidateQueries({ predicate: (query) => underWay.includes(query) }, { cancelRefetch: false });
}

/** Runs `work` at once, and then at most every `gapMs`. A call that comes sooner is delayed, never lost. */
function throttle(work: () => void, gapMs: number): () => void {
  let dueAt = 0;
  return () => {
    const now = performance.now();
    if (dueAt > now) return;
    dueAt = dueAt === 0 ? now : Math.max(now, dueAt + gapMs);
    setTimeout(work, dueAt - now);
  };
}

/** Reads the server's events with `fetch`, since EventSource cannot send a token in a header. */
async function followEvents(signal: AbortSignal, onOpen: () => void, onChange: () => void): Promise<void> {
  const reader = (await request("events", { signal })).body?.pipeThrough(new TextDecoderStream()).getReader();
  if (!reader) return;
  onOpen();
  let unread = "";
  for (let part = await reader.read(); !part.done; part = await reader.read()) {
    const events = (unread + part.value).split("\n\n");
    unread = events.pop() ?? "";
    if (events.some((event) => /^event: change$/m.test(event))) onChange();
  }
}

/** Keeps every query current, and says whether the connection that does so is up. */
export function useLiveUpdates(): boolean {
  const queries = useQueryClient();
  const [isLive, setLive] = useState(false);
  useEffect(() => {
    const stop = new AbortController();
    const refreshOverview = throttle(() => void reread(queries, isOverview), OVERVIEW_GAP_MS);
    const refresh = (): void => {
      void reread(queries, (query) => !isOverview(query));
      refreshOverview();
    };
    const opened = (): void => {
      setLive(true);
      refresh();
    };
    void (async () => {
      while (!stop.signal.aborted) {
        await followEvents(stop.signal, opened, refresh).catch(() => {});
        if (!stop.signal.aborted) setLive(false);
        await new Promise((resolve) => setTimeout(resolve, RECONNECT_MS));
      }
    })();
    return () => stop.abort();
  }, [queries]);
  return isLive;
}
