import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import type { Actor } from "../core/roles.ts";
import { Session, type SessionOptions } from "../operations/session.ts";
import { mcpServer } from "./server.ts";

/** Returns a wait for every request so far to be answered or cancelled. */
function trackRequests(transport: StdioServerTransport): () => Promise<void> {
  const open = new Set<unknown>();
  let onIdle = (): void => {};
  function settle(id: unknown): void {
    open.delete(id);
    if (open.size === 0) onIdle();
  }
  const [receive, send] = [transport.onmessage, transport.send.bind(transport)];
  transport.onmessage = (message) => {
    if ("method" in message && "id" in message) open.add(message.id);
    if ("method" in message && message.method === "notifications/cancelled") settle(message.params?.requestId);
    receive?.(message);
  };
  transport.send = async (message) => {
    await send(message);
    if (!("method" in message)) settle(message.id);
  };
  return () =>
    new Promise((resolve) => {
      onIdle = resolve;
      if (open.size === 0) resolve();
    });
}

/** Serves one agent until it closes stdin or the signal aborts. Each call reads the config anew, as a command does. */
export async function serveStdio(actor: Actor, options: SessionOptions): Promise<void> {
  const server = mcpServer({
    actor,
    isLocal: true,
    open: async ({ signal, progress }) => new Session({ ...options, signal, progress, actor }),
  });
  const closed = new Promise<void>((resolve) => {
    server.onclose = resolve;
  });
  const close = (): Promise<void> => server.close();
  const transport = new StdioServerTransport();
  await server.connect(transport);
  const answered = trackRequests(transport);
  // A client may write its requests and close stdin at once.
  process.stdin.once("end", () => answered().then(close));
  options.signal?.addEventListener("abort", close);
  if (options.signal?.aborted) await close();
  await closed;
}
