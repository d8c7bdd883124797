import { once } from "node:events";
import type { Visibility } from "../../src/core/records/signal.ts";
import type { Role } from "../../src/core/roles.ts";
import { perform, Session } from "../../src/operations/index.ts";
import { afterThisFile } from "./clean-up.ts";
import { startCli } from "./cli.ts";
import { databaseUrlFor } from "./postgres.ts";

interface ServeOptions {
  /** Off by default, so that no step changes the records while a test reads them. */
  engine?: boolean;
  args?: string[];
  env?: NodeJS.ProcessEnv;
}

/** The built `hearsay serve` on a free port. It stops with the test file, unless `stop` is called sooner. */
export async function serveProject(dir: string, { engine = false, args = [], env }: ServeOptions = {}) {
  const started = startCli(dir, ["serve", "--port", "0", "--json", ...(engine ? [] : ["--no-engine"]), ...args], env);
  const { child, output, finished } = started;
  afterThisFile(stop);
  while (!output.stdout.endsWith("\n}\n") && child.stdout.readable)
    await Promise.race([once(child.stdout, "data"), finished]);
  const { url, link }: { url?: string; link: string } = JSON.parse(output.stdout || "{}");
  if (!url) throw new Error(`hearsay serve did not start: ${output.stdout}${output.stderr}`);

  let tokenCount = 0;
  async function token(role: Role, clearance: Visibility = "private") {
    const session = new Session({ cwd: dir, databaseUrl: databaseUrlFor(dir) });
    try {
      const name = `${role}-${child.pid}-${++tokenCount}`;
      return (await perform(session, "token create", { name, role, clearance })).token;
    } finally {
      await session.close();
    }
  }

  /** A GET, or with an input a POST, to a path under /api. */
  function call(bearer: string, path: string, input?: unknown, headers: Record<string, string> = {}) {
    return fetch(`${url}/api/${path}`, {
      headers: { Authorization: `Bearer ${bearer}`, "Content-Type": "application/json", ...headers },
      ...(input !== undefined && { method: "POST", body: JSON.stringify(input) }),
    });
  }

  function stop() {
    child.kill();
    return finished;
  }

  return { ...started, dir, url, link, token, call, stop };
}

export type Served = Awaited<ReturnType<typeof serveProject>>;
