import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { z } from "zod";
import { forbidden, invalid } from "../core/errors.ts";
import { Visibility } from "../core/records/signal.ts";
import { type Actor, permissionsOf, permits, ROLE_NAMES } from "../core/roles.ts";
import { PARSE_OPTIONS, summarizeIssues } from "../core/schema-issues.ts";
import { Session } from "../operations/index.ts";
import type { SessionOptions } from "../operations/session.ts";
import { mcpServer } from "./server.ts";

const Delegation = z.object({
  role: z.enum(ROLE_NAMES).default("worker"),
  clearance: Visibility.default("public"),
  name: z
    .string()
    .regex(/^[a-z\d][a-z\d._-]{0,63}$/, "expected up to 64 lower-case letters, digits, dots and dashes")
    .optional(),
});

/** Unnamed, all of a person's agents are one identity, so that a change of role alone makes no independent reviewer. */
function delegate(person: Actor, flags: unknown): Actor {
  const parsed = Delegation.safeParse(flags, PARSE_OPTIONS);
  if (!parsed.success) throw invalid("invalid_input", summarizeIssues(parsed.error), "See `hearsay mcp --help`.");
  const { role, clearance, name } = parsed.data;
  const agent = { id: `mcp:${name ?? person.id}`, roles: [role], clearance };
  if (permissionsOf(agent).every((permission) => permits(person, permission))) return agent;
  throw forbidden(
    "forbidden",
    `${person.id} does not have the role ${role}, and so cannot give it to an agent.`,
    "Choose another --role, or ask one of the people listed under `owners` in hearsay.yaml.",
  );
}

/** Serves one agent until it closes stdin or `signal` aborts. Each call reads the config anew, as a command does. */
export async function serveStdio(
  place: Pick<SessionOptions, "cwd" | "configFile">,
  flags: unknown,
  signal: AbortSignal,
): Promise<void> {
  const actor = delegate(await new Session(place).actor(), flags);
  const server = mcpServer({ actor, isLocal: true, open: (options) => new Session({ ...place, ...options, actor }) });
  const closed = new Promise<void>((resolve) => {
    server.onclose = resolve;
  });
  const close = (): Promise<void> => server.close();
  process.stdin.once("end", close);
  signal.addEventListener("abort", close);
  await server.connect(new StdioServerTransport());
  process.stderr.write(`Serving MCP on stdio as ${actor.id}: role ${actor.roles[0]}, clearance ${actor.clearance}.\n`);
  await closed;
}
