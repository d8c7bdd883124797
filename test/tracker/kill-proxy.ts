import { createHash } from "node:crypto";
import { onTestFinished } from "vitest";
import { startCli } from "../support/cli.ts";
import { type StandInRequest, standIn } from "../support/stand-in.ts";

const MOST_RUNS = 100;
const OWN_HEADERS = /^(host|connection|content-length|transfer-encoding|keep-alive|expect)$/;

export function isWrite({ method, url, body }: StandInRequest) {
  const isQuery = url.pathname.endsWith("/graphql") && JSON.parse(body).query.startsWith("query");
  return method !== "GET" && !isQuery && !url.pathname.endsWith("/git-upload-pack");
}

/** The same write has the same name when it is tried again. A push is named by the refs that it moves. */
function nameOf({ method, url, body }: StandInRequest) {
  const content = createHash("sha1").update(body.split("PACK")[0]).digest("hex").slice(0, 6);
  return `${method} ${url.pathname.replace(/.*?slugs[^/]*/, "")} ${content}`;
}

/**
 * Stands between the built CLI and a forge on loopback, and kills the CLI just before a write reaches the forge, or
 * just after. `isDeadly` is asked once about each such moment.
 */
export async function killProxy(origin: string, isDeadly: (moment: string) => boolean) {
  const moments = new Set<string>();
  const kills: string[] = [];
  let cli: ReturnType<typeof startCli> | undefined;

  async function reach(moment: string) {
    if (moments.has(moment)) return;
    moments.add(moment);
    if (!isDeadly(moment)) return;
    kills.push(moment);
    cli.child.kill("SIGKILL");
    // Dropping the connection also ends a git that the CLI has left behind.
    throw new Error("killed");
  }

  const withoutOwn = (headers) => Object.fromEntries(headers.filter(([name]) => !OWN_HEADERS.test(name)));
  const server = await standIn(async (request) => {
    const { method, url, bytes } = request;
    if (isWrite(request)) await reach(`before ${nameOf(request)}`);
    const response = await fetch(origin + url.pathname + url.search, {
      method,
      headers: { ...withoutOwn(Object.entries(request.headers)), "accept-encoding": "identity" },
      body: bytes.length > 0 ? bytes : undefined,
      redirect: "manual",
    });
    const body = Buffer.from(await response.arrayBuffer());
    if (isWrite(request)) await reach(`after ${nameOf(request)}`);
    return { status: response.status, headers: withoutOwn([...response.headers]), body };
  });
  onTestFinished(server.close);

  /** Starts `run --once` again after each kill, and returns the result of the run that ends by itself. */
  async function runOnce(dir: string) {
    for (let runs = 0; runs < MOST_RUNS; runs++) {
      cli = startCli(dir, ["run", "--once", "--json"]);
      const result = await cli.finished;
      if (result.status !== null) return result;
    }
    throw new Error(`A write never comes out the same twice: ${kills.at(-1)}`);
  }

  return { url: server.url, requests: server.requests, moments, kills, runOnce };
}
