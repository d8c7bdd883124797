import { existsSync } from "node:fs";
import { mkdir } from "node:fs/promises";
import { homedir } from "node:os";
import { join } from "node:path";
import { z } from "zod";
import type { ConfigOf, Prices } from "../../../core/config/agents.ts";
import type { AgentRequest } from "../../../core/ports/agent.ts";
import type { ProcessResult } from "../../../core/ports/program.ts";
import { UNKNOWN_USAGE, type Usage } from "../../../core/records/task.ts";
import { dollars, oneLine } from "../../../core/text.ts";
import { untrustedEnvironment } from "../../../system/environment.ts";
import { shell } from "../../../system/process.ts";
import { withSandboxHome } from "../../../system/sandbox/home.ts";
import { toolchainVariables } from "../../../system/sandbox/toolchains.ts";
import { readVariables } from "../credentials.ts";
import { ANY_PROGRAM, classifyError, classifyExit, type ProgramHints } from "../failures.ts";
import { withLogins } from "../login.ts";
import type { Role, Turn } from "../roles.ts";
import { priceTokens, TokenCount } from "../usage.ts";
import { withoutAgentFiles } from "./agent-files.ts";
import { runSession, SILENCE_MINUTES, type Transcript } from "./session.ts";
import { AUTH_REQUIRED } from "./sign-in.ts";

/**
 * Gives the agent a separate home, because checks later run in the sandbox's home and must find no login there.
 * The entries of the sandbox's home are linked into it, so that installed packages are still found.
 */
const MOVE_HOME = 'ln -s "$HOME"/.[!.]* "$HOME"/* "$AGENT_HOME" 2>/dev/null; export HOME="$AGENT_HOME"; ';
const HINTS: ProgramHints = {
  ...ANY_PROGRAM,
  signIn: "Name its key in the agent's `env`, or sign in to it and name its login in `login_files`.",
};

const OptionalCount = TokenCount.catch(0);
const WithStopReason = z.object({ stopReason: z.string() });
const WithUsage = z.object({
  usage: z.object({
    inputTokens: TokenCount,
    outputTokens: TokenCount,
    cachedReadTokens: OptionalCount,
    cachedWriteTokens: OptionalCount,
    thoughtTokens: OptionalCount,
  }),
});

/** Any program that speaks the Agent Client Protocol on stdin and stdout. */
export async function acpTurn(config: ConfigOf<"acp">, role: Role, request: AgentRequest): Promise<Turn> {
  const logins = config.login_files.map((path) => ({
    file: join(homedir(), path.slice(2)),
    copy: join("home", path.slice(2)),
  }));
  const absent = logins.find(({ file }) => !existsSync(file));
  if (absent)
    return {
      usage: UNKNOWN_USAGE,
      stop: "unavailable",
      reason: `${absent.file} does not exist.`,
      hint: HINTS.signIn,
    };

  const home = join(request.scratch, "home");
  await mkdir(home);
  const inherited = untrustedEnvironment(config.env);
  let transcript: Transcript = { message: "" };
  const launch = (): Promise<ProcessResult> =>
    request.launch({
      argv: shell(`${request.confined ? MOVE_HOME : ""}${config.run}`),
      env: {
        ...withSandboxHome(inherited, home),
        ...toolchainVariables(inherited),
        ...openCodeSwitches(role),
        AGENT_HOME: home,
      },
      hosts: config.hosts,
      secrets: readVariables(config.env),
      async converse(conversation) {
        transcript = await runSession(conversation, role, request, config);
      },
    });
  const run = await withLogins(logins, request, () => withoutAgentFiles(request.workspace, role, launch));
  return toTurn(transcript, run, request, readUsage(transcript, config.prices));
}

/** OpenCode edits and runs commands without asking, unless it is told otherwise. Other programs ignore these. */
function openCodeSwitches(role: Role): NodeJS.ProcessEnv {
  const denied = { edit: "deny", bash: "deny", task: "deny", skill: "deny", webfetch: "deny" };
  return {
    OPENCODE_DISABLE_AUTOUPDATE: "1",
    ...(role === "reviewer" && { OPENCODE_DISABLE_PROJECT_CONFIG: "1", OPENCODE_PERMISSION: JSON.stringify(denied) }),
  };
}

function toTurn(
  { reply, message, cutOff, usedTools, authMethods = [], signingIn }: Transcript,
  run: ProcessResult,
  { budgetUsd }: AgentRequest,
  usage: Usage,
): Turn {
  if (cutOff === "budget")
    return { usage, stop: "failed", reason: `The agent was stopped, over its budget of ${dollars(budgetUsd)}.` };
  if (cutOff === "silence") {
    const reason = `The agent was silent for ${SILENCE_MINUTES} minutes.`;
    const hint = "Check its model's quota, the network, and the agent's hosts in hearsay.yaml.";
    return usedTools ? { usage, stop: "failed", reason } : { usage, stop: "unavailable", reason, hint };
  }
  const offered = oneLine(authMethods.join(", "), 200);
  const signIn = HINTS.signIn + (offered && ` Set \`auth_method\` to choose how it signs in: ${offered}.`);
  if (signingIn) {
    const said = reply?.error
      ? `${reply.error.message} ${JSON.stringify(reply.error.data) ?? ""}`
      : "It gave no answer.";
    const reason = oneLine(`The agent could not sign in by ${signingIn}. ${said}`, 600);
    return { usage: { ...usage, cost_usd: 0 }, stop: "unavailable", reason, hint: signIn };
  }
  if (!reply) return { usage, ...classifyExit(run, HINTS) };
  if (reply.error) {
    const { code, message: error, data } = reply.error;
    const failure = classifyError(`${error} ${JSON.stringify(data) ?? ""}`, { ...HINTS, signIn });
    const needsLogin = code === AUTH_REQUIRED && failure.stop === "failed";
    return needsLogin ? { usage, stop: "unavailable", reason: failure.reason, hint: signIn } : { usage, ...failure };
  }
  const stopReason = WithStopReason.safeParse(reply.result).data?.stopReason ?? "its reply is not ACP";
  if (stopReason === "end_turn") return { usage, stop: "said", message };
  return { usage, stop: "failed", reason: `The agent stopped early: ${stopReason}.` };
}

function readUsage({ reply, costUsd, usedTools, countsLastRequest }: Transcript, prices?: Prices): Usage {
  const used = WithUsage.safeParse(reply?.result).data?.usage;
  if (!used?.outputTokens || (usedTools && countsLastRequest)) return { ...UNKNOWN_USAGE, cost_usd: costUsd ?? null };
  const input = used.inputTokens + used.cachedReadTokens + used.cachedWriteTokens;
  const usage = priceTokens(
    { input, cached: used.cachedReadTokens, output: used.outputTokens + used.thoughtTokens },
    prices,
  );
  return { ...usage, cost_usd: costUsd ?? usage.cost_usd };
}
