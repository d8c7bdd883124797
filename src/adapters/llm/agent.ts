import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import type { AgentModelConfig } from "../../core/config/models.ts";
import { parseJson } from "../../core/parse/json.ts";
import type { AgentRequest } from "../../core/ports/agent.ts";
import type { Model, ModelRequest, ModelResult } from "../../core/ports/model.ts";
import { UNKNOWN_USAGE } from "../../core/records/task.ts";
import { milliseconds } from "../../core/time/duration.ts";
import type { Sandbox } from "../../system/sandbox/index.ts";
import { withScratch } from "../../system/scratch.ts";
import { commandTurn } from "../agents/command/index.ts";
import { runTurn } from "../agents/index.ts";
import type { Turn } from "../agents/roles.ts";
import { buildPrompt } from "./prompt.ts";

const SHORTEST_SECRET = 8;

/** An agent's program as a plain model: no tools, an empty read-only folder, and the agent profile's sandbox. */
export function agentModel(config: AgentModelConfig, sandbox: () => Promise<Sandbox>): Model {
  return {
    reserveFor: () => config.call_usd,
    answer: (request) => withScratch(async (folder) => answerIn(folder, config, await sandbox(), request)),
  };
}

async function answerIn(
  folder: string,
  config: AgentModelConfig,
  sandbox: Sandbox,
  request: ModelRequest,
): Promise<ModelResult> {
  const [workspace, scratch] = [join(folder, "empty"), join(folder, "agent")];
  await Promise.all([mkdir(workspace), mkdir(scratch)]);
  const { system, user } = buildPrompt(request);
  const secrets: string[] = [];
  const conceal = (held: readonly string[]): void =>
    void secrets.push(...held.filter((secret) => secret.length >= SHORTEST_SECRET));
  let wasStarted = false;
  const turn = await takeTurn(config, request.purpose, {
    prompt: `${system}\n\n${user}`,
    task: { data: request.data, schema: request.schema },
    workspace,
    scratch,
    budgetUsd: config.call_usd,
    // This keeps Codex's own sandbox on, in case one of its tools was not switched off.
    confined: false,
    conceal,
    launch({ hosts, secrets: held, ...program }) {
      conceal(held);
      wasStarted = true;
      return sandbox.run(
        { ...program, cwd: workspace, timeoutMs: milliseconds(config.timeout), signal: request.signal },
        { profile: "agent", hosts, home: join(folder, "home"), writable: [scratch], readable: [workspace] },
      );
    },
  });
  const scrubbed = (text: string): string =>
    secrets.reduce((rest, secret) => rest.replaceAll(secret, "[redacted: the agent's key]"), text);
  const usage = wasStarted ? turn.usage : { ...turn.usage, cost_usd: 0 };
  if (turn.stop === "said") return { usage, stop: "said", text: scrubbed(turn.message) };
  return { usage, stop: "failed", reason: scrubbed("hint" in turn ? `${turn.reason} ${turn.hint}` : turn.reason) };
}

function takeTurn(config: AgentModelConfig, purpose: string, request: AgentRequest): Promise<Turn> {
  if (config.kind === "command") return commandTurn(config, purpose, request).then(stripUsageKeys);
  return runTurn(config, "adviser", request);
}

/** A command may state its cost beside its answer, where a strict schema would refuse it. */
function stripUsageKeys(turn: Turn): Turn {
  const answer = turn.stop === "said" ? parseJson(turn.message) : undefined;
  if (turn.stop !== "said" || typeof answer !== "object" || answer === null) return turn;
  const own = Object.entries(answer).filter(([key]) => !Object.hasOwn(UNKNOWN_USAGE, key));
  return { ...turn, message: JSON.stringify(Object.fromEntries(own)) };
}
