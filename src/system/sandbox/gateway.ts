import { once } from "node:events";
import { createServer, request } from "node:http";
import { type AddressInfo, connect, type Socket } from "node:net";
import { type Duplex, pipeline } from "node:stream";
import type { Gateway } from "./types.ts";

const LOOPBACK = ["localhost", "127.0.0.1"];

interface Endpoint {
  host: string;
  port: number;
}

export interface OpenGateway extends Gateway {
  /** The first 20 hosts that were refused, for the log. */
  refused: Set<string>;
  close(): void;
}

function parseEndpoint(text: string): Endpoint | undefined {
  const [, host, port = "443"] = text.toLowerCase().match(/^((?:\*\.)?[a-z0-9_.-]+)(?::(\d{1,5}))?$/) ?? [];
  return host ? { host: LOOPBACK.includes(host) ? "localhost" : host, port: Number(port) } : undefined;
}

/** `hosts` holds `host` (port 443), `host:port` or `*.domain`. */
export function isAllowed(hosts: readonly string[], target: string): boolean {
  const wanted = parseEndpoint(target);
  if (!wanted || wanted.host.startsWith("*")) return false;
  return hosts.map(parseEndpoint).some((allowed) => {
    if (allowed?.port !== wanted.port) return false;
    return allowed.host.startsWith("*.") ? wanted.host.endsWith(allowed.host.slice(1)) : allowed.host === wanted.host;
  });
}

/** An HTTP proxy that connects to `hosts` only. It listens on `socketPath`, or else on a free loopback port. */
export async function openGateway(hosts: readonly string[], socketPath?: string): Promise<OpenGateway> {
  const refused = new Set<string>();
  const sockets = new Set<Duplex>();
  const checkTarget = (target: string): Endpoint | undefined => {
    if (isAllowed(hosts, target)) return parseEndpoint(target);
    if (refused.size < 20) refused.add(target.slice(0, 200));
    return undefined;
  };

  const server = createServer((incoming, response) => {
    const url = URL.canParse(incoming.url ?? "") ? new URL(incoming.url ?? "") : undefined;
    const endpoint = url && checkTarget(`${url.hostname}:${url.port || 80}`);
    if (!url || !endpoint) return void response.writeHead(403).end();
    const { method, headers } = incoming;
    const outgoing = request(
      { ...endpoint, method, headers, path: url.pathname + url.search, agent: false },
      (answer) => pipeline(answer, response.writeHead(answer.statusCode ?? 502, answer.headers), () => {}),
    );
    response.on("close", () => outgoing.destroy());
    incoming.pipe(outgoing.on("error", () => response.destroy()));
  });
  server.on("connection", (socket) => sockets.add(socket.on("close", () => sockets.delete(socket))));
  server.on("connect", (incoming, client, head) => {
    client.on("error", () => {});
    const endpoint = checkTarget(incoming.url ?? "");
    if (endpoint) tunnel(client, endpoint, head);
    else client.end("HTTP/1.1 403 Forbidden\r\n\r\n");
  });
  await once(server.listen(socketPath ? { path: socketPath } : { host: "127.0.0.1", port: 0 }), "listening");

  return {
    address: socketPath ?? (server.address() as AddressInfo).port,
    localPorts: [...new Set(hosts.map(parseEndpoint).flatMap((each) => (each?.host === "localhost" ? each.port : [])))],
    refused,
    close() {
      server.close();
      for (const socket of sockets) socket.destroy();
    },
  };
}

function tunnel(client: Duplex, endpoint: Endpoint, head: Buffer): void {
  const remote: Socket = connect({ ...endpoint, allowHalfOpen: true }, () => {
    client.write("HTTP/1.1 200 Connection established\r\n\r\n");
    remote.write(head);
    client.pipe(remote).pipe(client);
  });
  remote.on("error", () => client.destroy());
  client.on("close", () => remote.destroy());
}

export function proxyVariables(port: number): NodeJS.ProcessEnv {
  const values = {
    http_proxy: `http://127.0.0.1:${port}`,
    https_proxy: `http://127.0.0.1:${port}`,
    all_proxy: "",
    no_proxy: LOOPBACK.join(","),
  };
  const spellings = Object.entries(values).flatMap(([name, value]) => [
    [name, value],
    [name.toUpperCase(), value],
  ]);
  return { ...Object.fromEntries(spellings), NODE_USE_ENV_PROXY: "1" };
}
