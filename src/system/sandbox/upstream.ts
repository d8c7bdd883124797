import { once } from "node:events";
import { type ClientRequest, request as httpRequest, type IncomingMessage, type RequestOptions } from "node:http";
import { connect, type Socket } from "node:net";
import { chooseProxy } from "../proxy/choose.ts";
import { proxyAuthorization } from "../proxy/clients.ts";

export interface Endpoint {
  host: string;
  port: number;
}

/** The gateway's connection to an allowed host, through this machine's own proxy if it has one. */
export async function openTunnel(endpoint: Endpoint, signal: AbortSignal): Promise<Socket> {
  const path = `${endpoint.host}:${endpoint.port}`;
  const proxy = chooseProxy(new URL(`https://${path}`));
  if (!proxy) {
    const socket = connect({ ...endpoint, allowHalfOpen: true, signal });
    await once(socket, "connect");
    return socket;
  }
  const asked = askProxy(proxy, { method: "CONNECT", path, headers: { host: path }, signal }).end();
  const [{ statusCode }, socket, head] = (await once(asked, "connect")) as [IncomingMessage, Socket, Buffer];
  if (statusCode !== 200) {
    socket.destroy();
    throw new Error(`the proxy at ${proxy.host} refused the connection with status ${statusCode}`);
  }
  socket.unshift(head);
  return socket;
}

/** Passes a plain HTTP request on to an allowed host, by the same route. */
export function forwardRequest(endpoint: Endpoint, url: URL, { method, headers }: IncomingMessage): ClientRequest {
  const { "proxy-authorization": _, ...passed } = headers;
  const options = { method, headers: { ...passed, host: url.host }, path: url.pathname + url.search };
  const origin = `http://${endpoint.host}:${endpoint.port}`;
  const proxy = chooseProxy(new URL(origin));
  return proxy
    ? askProxy(proxy, { ...options, path: origin + options.path })
    : httpRequest({ ...endpoint, ...options, agent: false });
}

function askProxy(proxy: URL, options: RequestOptions): ClientRequest {
  const login = proxyAuthorization(proxy);
  const headers = { ...options.headers, ...(login && { "proxy-authorization": login }) };
  if (proxy.protocol === "http:") return httpRequest(proxy.origin, { ...options, headers, agent: false });
  // Node would check the proxy's certificate against the Host header, which names the target.
  const servername = /^[\d.]+$|:/.test(proxy.hostname) ? "" : proxy.hostname;
  // Imported at the top, TLS would be loaded by every command.
  return process
    .getBuiltinModule("node:https")
    .request(proxy.origin, { ...options, headers, servername, agent: false });
}
