import { once } from "node:events";
import { createServer, type IncomingHttpHeaders } from "node:http";
import { buffer } from "node:stream/consumers";

export interface StandInRequest {
  method: string;
  url: URL;
  headers: IncomingHttpHeaders;
  body: string;
  bytes: Buffer;
}

/** A `body` that is neither a string nor bytes is sent as JSON. */
export type StandInAnswer = { status?: number; headers?: Record<string, string>; body?: unknown };

/** A loopback server. When `answer` throws, the connection is dropped with no answer. */
export async function standIn(answer: (request: StandInRequest) => StandInAnswer | Promise<StandInAnswer>) {
  const requests: StandInRequest[] = [];
  const server = createServer(async (incoming, response) => {
    try {
      const { method = "GET", headers } = incoming;
      const bytes = await buffer(incoming);
      const request = { method, headers, url: new URL(incoming.url ?? "", url), body: bytes.toString(), bytes };
      requests.push(request);
      const { status = 200, headers: own, body = "" } = await answer(request);
      const isRaw = typeof body === "string" || Buffer.isBuffer(body);
      response.writeHead(status, { ...(!isRaw && { "content-type": "application/json" }), ...own });
      response.end(isRaw ? body : JSON.stringify(body));
    } catch {
      response.destroy();
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${server.address().port}`;
  return { url, requests, http: server, close: () => void server.close().closeAllConnections() };
}
