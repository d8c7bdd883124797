import type { Agent } from "node:http";
import type { Dispatcher } from "undici";
import { blocked, codeOf, messageOf } from "../../core/errors.ts";
import { chooseProxy } from "./choose.ts";

/** One for each proxy, so that its connections are used again. */
const dispatchers = new Map<string, Promise<Dispatcher>>();

/**
 * `fetch`, through the proxy that the environment names for the address. Redirects are left to the caller, since the
 * next address may need another route. An error or cause with the code `proxy_failed` means that nothing was sent.
 */
export async function fetchWithProxy(address: string | URL, options: RequestInit): Promise<Response> {
  const proxy = chooseProxy(new URL(address));
  const init = { ...options, redirect: "manual" } as const;
  if (!proxy) return fetch(address, init);
  const dispatcher = dispatchers.get(proxy.href) ?? createDispatcher(proxy);
  dispatchers.set(proxy.href, dispatcher);
  // Node's own fetch takes only a dispatcher from the version of undici that it was built with.
  const send = (await import("undici")).fetch as unknown as (address: string | URL, init: object) => Promise<Response>;
  return send(address, { ...init, dispatcher: await dispatcher });
}

/** The `agent` for node:http or a WebSocket, or undefined if the address is reached directly. */
export async function proxyAgent(url: URL): Promise<Agent | undefined> {
  const proxy = chooseProxy(url);
  return proxy && new (await import("https-proxy-agent")).HttpsProxyAgent(proxy);
}

async function createDispatcher(proxy: URL): Promise<Dispatcher> {
  const { Pool, ProxyAgent } = await import("undici");
  const failure = (what: string): Error =>
    blocked("proxy_failed", `the proxy at ${proxy.host} ${what}`, "Check HTTPS_PROXY and NO_PROXY.");

  // Left to itself, undici calls a refusal "cancelled", and reconnects without end to a proxy that hangs up.
  function clientFactory(origin: URL, options: object): Dispatcher {
    const pool = new Pool(origin, options);
    const connect = pool.connect.bind(pool);
    return Object.assign(pool, {
      async connect(target: Dispatcher.ConnectOptions): Promise<Dispatcher.ConnectData> {
        const tunnel = await connect(target).catch((error: unknown) => {
          throw failure(`failed (${messageOf(error) || codeOf(error)})`);
        });
        if (tunnel.statusCode === 200) return tunnel;
        tunnel.socket.on("error", () => {}).destroy();
        throw failure(`refused the connection with status ${tunnel.statusCode}`);
      },
    });
  }
  // Plain HTTP is not tunnelled, because proxies such as Squid allow tunnels only to port 443.
  return new ProxyAgent({ uri: proxy.href, token: proxyAuthorization(proxy), proxyTunnel: false, clientFactory });
}

/** The Proxy-Authorization header for the login in a proxy's address, if it has one. */
export function proxyAuthorization({ username, password }: URL): string | undefined {
  if (!username && !password) return undefined;
  return `Basic ${Buffer.from(decodeURIComponent(`${username}:${password}`)).toString("base64")}`;
}
