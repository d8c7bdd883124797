import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { type Duplex, pipeline } from "node:stream";
import { codeOf, messageOf } from "../../core/errors.ts";
import type { Gateway } from "./types.ts";
import { type Endpoint, forwardRequest, openTunnel } from "./upstream.ts";

const LOOPBACK = ["localhost", "127.0.0.1"];
const MAX_NOTES = 20;
const ASK_FOR_LOGIN = 'Basic realm="hearsay"';

export interface OpenGateway extends Gateway {
  /** The first 20 connections that were refused or failed, as lines for the log. */
  notes: Set<string>;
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

/**
 * An HTTP proxy that connects to `hosts` only. It listens on `socketPath`, or else on a free loopback port. Other
 * sandboxes may be able to reach a port, so there it also asks for a login.
 */
export async function openGateway(hosts: readonly string[], socketPath?: string): Promise<OpenGateway> {
  const notes = new Set<string>();
  const sockets = new Set<Duplex>();
  const login = socketPath ? undefined : `hearsay:${randomUUID()}`;
  const isSignedIn = ({ headers }: IncomingMessage): boolean =>
    !login || headers["proxy-authorization"] === `Basic ${btoa(login)}`;
  const note = (text: string): void => {
    if (notes.size < MAX_NOTES) notes.add(`[the sandbox ${text.slice(0, 300)}]\n`);
  };
  const noteFailure = ({ host, port }: Endpoint, error: unknown): void =>
    note(`could not connect to ${host}:${port}: ${messageOf(error) || codeOf(error)}`);
  const checkTarget = (target: string): Endpoint | undefined => {
    if (isAllowed(hosts, target)) return parseEndpoint(target);
    note(`refused a connection to ${target}`);
    return undefined;
  };

  const server = createServer((incoming, response) => {
    if (!isSignedIn(incoming)) return void response.writeHead(407, { "proxy-authenticate": ASK_FOR_LOGIN }).end();
    const url = URL.canParse(incoming.url ?? "") ? new URL(incoming.url ?? "") : undefined;
    const endpoint = url && checkTarget(`${url.hostname}:${url.port || 80}`);
    if (!url || !endpoint) return void response.writeHead(403).end();
    relay(incoming, response, endpoint, url).catch((error: unknown) => {
      if (!response.destroyed) noteFailure(endpoint, error);
      response.destroy();
    });
  });
  server.on("connection", (socket) => sockets.add(socket.on("close", () => sockets.delete(socket))));
  server.on("connect", (incoming, client, head) => {
    client.on("error", () => {});
    if (!isSignedIn(incoming))
      return void client.end(
        `HTTP/1.1 407 Proxy Authentication Required\r\nProxy-Authenticate: ${ASK_FOR_LOGIN}\r\n\r\n`,
      );
    const endpoint = checkTarget(incoming.url ?? "");
    if (!endpoint) return void client.end("HTTP/1.1 403 Forbidden\r\n\r\n");
    tunnel(client, endpoint, head).catch((error: unknown) => {
      if (!client.destroyed) noteFailure(endpoint, error);
      client.destroy();
    });
  });
  await once(server.listen(socketPath ? { path: socketPath } : { host: "127.0.0.1", port: 0 }), "listening");

  return {
    address: socketPath ?? (server.address() as AddressInfo).port,
    login,
    localPorts: [...new Set(hosts.map(parseEndpoint).flatMap((each) => (each?.host === "localhost" ? each.port : [])))],
    notes,
    close() {
      server.close();
      for (const socket of sockets) socket.destroy();
    },
  };
}

async function relay(incoming: IncomingMessage, response: ServerResponse, endpoint: Endpoint, url: URL): Promise<void> {
  const outgoing = forwardRequest(endpoint, url, incoming);
  response.on("close", () => outgoing.destroy());
  incoming.pipe(outgoing.on("error", () => response.headersSent && response.destroy()));
  const [answer] = (await once(outgoing, "response")) as [IncomingMessage];
  pipeline(answer, response.writeHead(answer.statusCode ?? 502, answer.headers), () => {});
}

async function tunnel(client: Duplex, endpoint: Endpoint, head: Buffer): Promise<void> {
  const gone = new AbortController();
  client.on("close", () => gone.abort());
  const remote = await openTunnel(endpoint, gone.signal);
  remote.on("error", () => client.destroy());
  client.on("close", () => remote.destroy());
  client.write("HTTP/1.1 200 Connection established\r\n\r\n");
  remote.write(head);
  client.pipe(remote).pipe(client);
}

export function proxyVariables(port: number, login?: string): NodeJS.ProcessEnv {
  const address = `http://${login ? `${login}@` : ""}127.0.0.1:${port}`;
  const values = {
    http_proxy: address,
    https_proxy: address,
    all_proxy: "",
    no_proxy: LOOPBACK.join(","),
  };
  const spellings = Object.entries(values).flatMap(([name, value]) => [
    [name, value],
    [name.toUpperCase(), value],
  ]);
  return { ...Object.fromEntries(spellings), NODE_USE_ENV_PROXY: "1" };
}
