import { once } from "node:events";
import { createServer, type IncomingMessage, request } from "node:http";
import { type AddressInfo, connect } from "node:net";
import type { Duplex } from "node:stream";
import { onTestFinished, vi } from "vitest";

const LOGIN = { user: "ada", password: "p@ss word" };

/** A loopback server's address under a name that only the proxy knows. */
export const behindProxy = (url: string) => url.replace("127.0.0.1", "service.test");

/** Replaces the machine's proxy variables for one test. */
export function setProxyVariables(values: Record<string, string>) {
  for (const name of Object.keys(process.env)) if (/_proxy$/i.test(name)) vi.stubEnv(name, undefined);
  for (const [name, value] of Object.entries(values)) vi.stubEnv(name, value);
}

/** An HTTP proxy that asks for a login and sends everything to the same port on loopback. The environment names it. */
export async function useProxy() {
  const seen: string[] = [];
  const tunnels = new Set<Duplex>();
  const isSignedIn = ({ headers }: IncomingMessage) =>
    headers["proxy-authorization"] === `Basic ${btoa(`${LOGIN.user}:${LOGIN.password}`)}`;
  const server = createServer((incoming, response) => {
    if (!isSignedIn(incoming)) return void response.writeHead(407).end();
    const { host, port, pathname, search } = new URL(incoming.url ?? "");
    const { "proxy-authorization": _, ...headers } = incoming.headers;
    seen.push(`${incoming.method} ${host}`);
    const options = { host: "127.0.0.1", port, path: pathname + search, method: incoming.method, headers };
    const outgoing = request(options, (answer) => answer.pipe(response.writeHead(answer.statusCode, answer.headers)));
    incoming.pipe(outgoing.on("error", () => response.destroy()));
  });
  server.on("connect", (incoming, client) => {
    tunnels.add(client.on("error", () => {}));
    if (!isSignedIn(incoming)) return void client.end("HTTP/1.1 407 Proxy Authentication Required\r\n\r\n");
    seen.push(`CONNECT ${incoming.url}`);
    const remote = connect(Number(incoming.url?.split(":")[1]), "127.0.0.1", () => {
      client.write("HTTP/1.1 200 OK\r\n\r\n");
      client.pipe(remote).pipe(client);
    });
    tunnels.add(remote.on("error", () => client.destroy()));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    server.close().closeAllConnections();
    for (const socket of tunnels) socket.destroy();
  });
  const host = `127.0.0.1:${(server.address() as AddressInfo).port}`;
  const url = `http://${LOGIN.user}:${encodeURIComponent(LOGIN.password)}@${host}`;
  setProxyVariables({ HTTPS_PROXY: url, HTTP_PROXY: url });
  return { host, url, seen };
}
