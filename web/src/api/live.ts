import { useQueryClient } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import { request } from "./client.ts";

const RECONNECT_MS = 2000;

/** Not EventSource, which cannot send a token in a header. */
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
    const refresh = (): void => void queries.invalidateQueries(undefined, { cancelRefetch: false });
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
