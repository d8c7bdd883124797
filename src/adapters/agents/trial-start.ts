import { once } from "node:events";
import { mkdir } from "node:fs/promises";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { Readable } from "node:stream";
import { z } from "zod";
import type { ConfigOf } from "../../core/config/agents.ts";
import type { AgentRequest } from "../../core/ports/agent.ts";
import type { Conversation, ProcessResult } from "../../core/ports/program.ts";
import { lastLines, oneLine } from "../../core/text.ts";
import { describeEnding } from "../../system/process.ts";
import { redactSecrets } from "../../system/redaction/index.ts";
import type { Sandbox } from "../../system/sandbox/index.ts";
import { withScratch } from "../../system/scratch.ts";
import { INITIALIZE } from "./acp/session.ts";
import { AUTH_REQUIRED } from "./acp/sign-in.ts";
import { runTurn } from "./index.ts";
import { parseEvents } from "./json.ts";

const DEADLINE_MS = 90_000;
const Reply = z.union([
  z.object({ id: z.number(), error: z.object({ code: z.number() }) }),
  z.object({ id: z.number(), result: z.object({}) }),
]);
const START_HINT =
  "Check that it is installed, and its `run` and `hosts`. List any file that it needs under `sandbox_paths.read`.";

type Config = ConfigOf<"codex" | "claude" | "acp">;

export interface StartFault {
  reason: string;
  hint: string;
}

/**
 * Starts an agent's real program in the sandbox, as a task would, and says what stopped it. No model is called: Codex
 * and Claude Code run until they ask a server of Hearsay's own, and an ACP agent until it has opened a session.
 */
export async function trialStart(
  config: Config,
  sandbox: Sandbox,
  signal: AbortSignal,
): Promise<StartFault | undefined> {
  const started = new AbortController();
  const server = createServer(() => started.abort());
  await once(server.listen(0, "127.0.0.1"), "listening");
  const base_url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const trial = config.kind === "acp" ? config : { ...config, base_url, hosts: [] };
  try {
    return await withScratch(async (folder) => {
      const [workspace, scratch] = [join(folder, "empty"), join(folder, "agent")];
      await Promise.all([mkdir(workspace), mkdir(scratch)]);
      const converse = async (conversation: Conversation): Promise<void> => {
        if (await opensSession(conversation, workspace)) started.abort();
      };
      const secrets: string[] = [];
      let run: ProcessResult | undefined;
      const launch: AgentRequest["launch"] = async ({ hosts, secrets: held, ...program }) => {
        secrets.push(...held);
        const limits = { timeoutMs: DEADLINE_MS, signal: AbortSignal.any([signal, started.signal]) };
        run = await sandbox.run(
          { ...program, ...(program.converse && { converse }), ...limits, cwd: workspace },
          { profile: "agent", hosts, home: join(folder, "home"), writable: [scratch], readable: [workspace] },
        );
        return run;
      };
      const conceal = (held: readonly string[]): void => void secrets.push(...held);
      const request = { prompt: "Say hello.", task: {}, workspace, scratch, budgetUsd: 0.01, confined: true };
      const turn = await runTurn(trial, "reviewer", { ...request, conceal, launch });
      if (run) return describeRun(run, config, secrets);
      return "hint" in turn ? { reason: turn.reason, hint: turn.hint } : undefined;
    });
  } catch (error) {
    signal.throwIfAborted();
    if (error !== started.signal.reason) throw error;
    return undefined;
  } finally {
    server.close().closeAllConnections();
  }
}

/** An agent that demands a sign-in first has started too. */
async function opensSession({ send, received }: Conversation, cwd: string): Promise<boolean> {
  const call = (id: number, method: string, params: object): void =>
    send(`${JSON.stringify({ jsonrpc: "2.0", id, method, params })}\n`);
  call(0, "initialize", INITIALIZE);
  for await (const line of createInterface({ input: Readable.from(received) })) {
    const [reply] = parseEvents(line, Reply);
    if (!reply) continue;
    if ("error" in reply) return reply.error.code === AUTH_REQUIRED;
    if (reply.id === 1) return true;
    call(1, "session/new", { cwd, mcpServers: [] });
  }
  return false;
}

async function describeRun(run: ProcessResult, { kind }: Config, secrets: string[]): Promise<StartFault | undefined> {
  // A program that is set up for another provider, such as Bedrock, asks for that provider's host instead.
  if (kind !== "acp" && (run.exitCode === 0 || run.log.includes("[the sandbox refused a connection"))) return undefined;
  const log = secrets
    .filter((secret) => secret.length >= 8)
    .reduce((text, secret) => text.replaceAll(secret, "[redacted]"), run.log);
  const output = oneLine(await redactSecrets(lastLines(log, 3)), 400);
  const hasFailedCall = kind === "acp" && parseEvents(run.stdout, Reply).some((reply) => "error" in reply);
  const ending = hasFailedCall ? "answered with an error" : describeEnding(run);
  const goal = kind === "acp" ? "opened a session" : "asked its model";
  return { reason: `In the sandbox it ${ending} before it ${goal}. ${output}`.trim(), hint: START_HINT };
}
