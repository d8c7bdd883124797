import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { InMemoryTransport } from "@modelcontextprotocol/sdk/inMemory.js";
import type { RequestOptions } from "@modelcontextprotocol/sdk/shared/protocol.js";
import type { Transport } from "@modelcontextprotocol/sdk/shared/transport.js";
import { CallToolResultSchema } from "@modelcontextprotocol/sdk/types.js";
import { onTestFinished } from "vitest";
import type { Visibility } from "../../src/core/records/signal.ts";
import type { Role } from "../../src/core/roles.ts";
import { mcpServer } from "../../src/mcp/server.ts";
import { Session } from "../../src/operations/index.ts";
import { packageFile } from "../../src/system/package-files.ts";
import { databaseUrlFor } from "../support/postgres.ts";
import { type Files, folder, git, write } from "../support/repository.ts";
import { PUBLIC } from "../triage/support.ts";

/** A project whose only agents are those that connect. */
export const BY_MCP = { worker: null, reviewer: null, reports: [PUBLIC] };

async function connect(transport: Transport) {
  const client = new Client({ name: "test", version: "1" });
  const faults: Error[] = [];
  client.onerror = (error) => faults.push(error);
  await client.connect(transport);
  onTestFinished(() => client.close());

  async function raw(name: string, input: Record<string, unknown> = {}, options?: RequestOptions) {
    const result = CallToolResultSchema.parse(await client.callTool({ name, arguments: input }, undefined, options));
    const text = result.content.map((part) => (part.type === "text" ? part.text : "")).join("");
    return { isError: result.isError, text, ...JSON.parse(text) };
  }

  /** The data of a call that has to succeed. */
  async function call(...args: Parameters<typeof raw>) {
    const { isError, text, untrusted_data } = await raw(...args);
    if (isError) throw new Error(text);
    return untrusted_data;
  }

  async function refusal(...args: Parameters<typeof raw>) {
    const { isError, text, error } = await raw(...args);
    if (!isError) throw new Error(`Not refused: ${text}`);
    return error;
  }

  const names = async () => (await client.listTools()).tools.map(({ name }) => name);
  return { client, faults, raw, call, refusal, names };
}

export type Agent = Awaited<ReturnType<typeof connect>>;

export function overStdio(cwd: string, args: string[] = [], env: Record<string, string> = {}) {
  return connect(
    new StdioClientTransport({
      command: process.execPath,
      args: [packageFile("dist/hearsay.mjs"), "mcp", ...args],
      env: { ...(process.env as Record<string, string>), HEARSAY_DATABASE_URL: databaseUrlFor(cwd) ?? "", ...env },
      stderr: "ignore",
      cwd,
    }),
  );
}

export function overHttp(url: string, token: string) {
  const requestInit = { headers: { Authorization: `Bearer ${token}` } };
  return connect(new StreamableHTTPClientTransport(new URL("/mcp", url), { requestInit }));
}

/** Without a process, for what does not depend on the transport. */
export async function inProcess(cwd: string, role: Role, clearance: Visibility = "public", isLocal = false) {
  const actor = { id: `mcp:${role}`, roles: [role], clearance };
  const [near, far] = InMemoryTransport.createLinkedPair();
  await mcpServer({
    actor,
    isLocal,
    open: async (options) => new Session({ cwd, actor, databaseUrl: databaseUrlFor(cwd), ...options }),
  }).connect(far);
  return connect(near);
}

/** What a worker on another machine sends: a diff made in a clone of its own. */
export function diffOf(project: string, files: Files): string {
  const clone = folder();
  git(clone, "clone", "--quiet", project, ".");
  write(clone, files);
  git(clone, "add", "--all");
  return git(clone, "diff", "--cached");
}
