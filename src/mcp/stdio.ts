import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import type { Actor } from "../core/roles.ts";
import { Session, type SessionOptions } from "../operations/session.ts";
import { mcpServer } from "./server.ts";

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
  await server.connect(new StdioServerTransport());
  process.stdin.once("end", close);
  options.signal?.addEventListener("abort", close);
  if (options.signal?.aborted) await close();
  await closed;
}
