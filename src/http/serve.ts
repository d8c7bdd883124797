import { once } from "node:events";
import { createServer, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { getRequestListener } from "@hono/node-server";
import { blocked, codeOf, invalid, messageOf } from "../core/errors.ts";
import type { ServeSettings } from "../operations/server/index.ts";
import type { SessionOptions } from "../operations/session.ts";
import { createSignInCode } from "../operations/token/sign-in.ts";
import { isLoopback } from "../system/host.ts";
import { createApp } from "./app.ts";
import { type EngineProcess, superviseEngine } from "./engine-process.ts";
import { Sessions } from "./sessions.ts";

const DRAIN_MS = 3000;

export interface Serving {
  /** The link signs in, once, whoever started the server. */
  address: { url: string; port: number; link: string };
  /** Settles when the signal has aborted and everything is closed. */
  stopped: Promise<void>;
}

async function listen(server: Server, { host, port }: ServeSettings): Promise<{ url: string; port: number }> {
  await once(server.listen(port, host), "listening").catch((error: unknown) => {
    if (codeOf(error) === "EADDRINUSE")
      throw blocked(
        "port_unavailable",
        `Port ${port} on ${host} is in use.`,
        "Stop what uses it, or give another --port.",
      );
    throw invalid("cannot_listen", `Cannot listen on ${host}:${port}: ${messageOf(error)}`, "Check --host and --port.");
  });
  const name = ["0.0.0.0", "::"].includes(host) ? "127.0.0.1" : host;
  const bound = (server.address() as AddressInfo).port;
  return { url: `http://${name.includes(":") ? `[${name}]` : name}:${bound}`, port: bound };
}

/** Requests that are under way get a moment to finish. */
async function drain(server: Server): Promise<void> {
  const idle = setInterval(() => server.closeIdleConnections(), 50);
  const deadline = setTimeout(() => server.closeAllConnections(), DRAIN_MS);
  await once(server.close(), "close");
  clearInterval(idle);
  clearTimeout(deadline);
}

/** Serves the project until `options.signal` aborts. It returns as soon as it is listening. */
export async function serve(
  options: SessionOptions,
  settings: ServeSettings,
  summaries: Record<string, string>,
): Promise<Serving> {
  const sessions = new Sessions(options);
  const { databaseUrl, signal, progress } = sessions.writer;
  let engine: EngineProcess | undefined;
  try {
    await sessions.open();
    const code = await createSignInCode(sessions.writer, await sessions.writer.actor());
    const app = createApp({ sessions, settings, summaries, engineState: () => engine?.state ?? "off" });
    const timeouts = { headersTimeout: 20_000, requestTimeout: 60_000, keepAliveTimeout: 65_000 };
    const server = createServer(timeouts, getRequestListener(app.fetch, { overrideGlobalObjects: false }));
    const project = await sessions.writer.settings();
    const { url, port } = await listen(server, settings);
    if (!isLoopback(settings.host) && !settings.public_url)
      progress({
        message: "Tokens will cross the network unencrypted. Put a proxy with TLS in front, and give --public-url.",
      });
    if (settings.engine) engine = superviseEngine({ ...project, databaseUrl, signal, progress }, settings.public_url);
    progress({ message: "", event: { name: "listening", fields: { url } } });
    const stopped = (async () => {
      if (!signal.aborted) await once(signal, "abort");
      await Promise.all([drain(server), engine?.stopped]);
      await sessions.close();
    })();
    return { address: { url, port, link: `${settings.public_url ?? url}/#sign-in=${code}` }, stopped };
  } catch (error) {
    await sessions.close();
    throw error;
  }
}
