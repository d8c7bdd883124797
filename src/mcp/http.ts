import { randomUUID } from "node:crypto";
import { WebStandardStreamableHTTPServerTransport as Transport } from "@modelcontextprotocol/sdk/server/webStandardStreamableHttp.js";
import { type Actor, clearanceOf } from "../core/roles.ts";
import type { Session } from "../operations/index.ts";
import { type CallOptions, mcpServer } from "./server.ts";

/** Clients often leave without a word, so a token's least recently used connection makes room for its next. */
const CONNECTIONS_A_TOKEN = 16;

/** `actor` is whom this very request's token names. */
export type McpEndpoint = (request: Request, actor: Actor) => Promise<Response>;

function refusal(status: number, message: string, headers?: Record<string, string>): Response {
  return Response.json({ jsonrpc: "2.0", id: null, error: { code: -32000, message } }, { status, headers });
}

/** Streamable HTTP. It keeps connections because a cancellation comes in a request of its own. */
export function mcpEndpoint(
  open: (actor: Actor, options: CallOptions) => Promise<Session>,
  stop: AbortSignal,
): McpEndpoint {
  /** The least recently used first. */
  const connections = new Map<string, { holder: string; transport: Transport }>();

  async function connect(actor: Actor, holder: string): Promise<Transport> {
    const transport: Transport = new Transport({
      sessionIdGenerator: randomUUID,
      async onsessioninitialized(id) {
        connections.set(id, { holder, transport });
        const own = [...connections.values()].filter((each) => each.holder === holder);
        for (const old of own.slice(0, -CONNECTIONS_A_TOKEN)) await old.transport.close();
      },
    });
    const server = mcpServer({
      actor,
      isLocal: false,
      open: (options) => open(actor, options),
      cancelled: (request) => transport.closeSSEStream(request),
    });
    server.onclose = () => connections.delete(transport.sessionId ?? "");
    await server.connect(transport);
    return transport;
  }

  stop.addEventListener("abort", async () => {
    for (const { transport } of [...connections.values()]) await transport.close();
  });

  return async (request, actor) => {
    // Hearsay sends nothing unasked, so it offers no long-lived GET stream, which would outlive a revoked token.
    if (!["POST", "DELETE"].includes(request.method))
      return refusal(405, "Send MCP messages with POST.", { Allow: "POST, DELETE" });
    const holder = JSON.stringify([actor.id, actor.roles, clearanceOf(actor)]);
    const id = request.headers.get("mcp-session-id");
    if (id === null) return (await connect(actor, holder)).handleRequest(request);
    const connection = connections.get(id);
    if (connection?.holder !== holder) return refusal(404, "This token has no such session. Initialize a new one.");
    connections.delete(id);
    connections.set(id, connection);
    return connection.transport.handleRequest(request);
  };
}
