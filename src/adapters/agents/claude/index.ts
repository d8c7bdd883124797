import { mkdir, writeFile } from "node:fs/promises";
import { homedir } from "node:os";
import { join } from "node:path";
import type { ConfigOf } from "../../../core/config/agents.ts";
import type { AgentRequest } from "../../../core/ports/agent.ts";
import { guideFolders } from "../../../system/package-files.ts";
import { shell } from "../../../system/process.ts";
import { programEnvironment, runSignedIn } from "../credentials.ts";
import type { ProgramHints } from "../failures.ts";
import { answerSchema, type Role, type Turn } from "../roles.ts";
import { readTurn } from "./events.ts";

const HINTS: ProgramHints = {
  name: "Claude Code",
  install: "Install it with `npm install -g @anthropic-ai/claude-code`, or name it in the agent's `run`.",
  signIn:
    "Run `claude auth login`, or set ANTHROPIC_API_KEY. On macOS, set CLAUDE_CODE_OAUTH_TOKEN from `claude setup-token`.",
};
/** What `claude setup-token` prints: a subscription's login as one word. */
const SUBSCRIPTION_TOKEN = /^sk-ant-oat/;
const TOOLS = { worker: "Bash,Read,Edit,Write,Glob,Grep", reviewer: "Read,Glob,Grep", adviser: "" };

/** Anthropic's Claude Code, as `claude --print`. */
export function claudeTurn(config: ConfigOf<"claude">, role: Role, request: AgentRequest): Promise<Turn> {
  const usersHome = process.env.CLAUDE_CONFIG_DIR || join(homedir(), ".claude");
  return runSignedIn(config, request, {
    hints: HINTS,
    keyVariables: ["ANTHROPIC_API_KEY", ...(config.base_url ? [] : ["CLAUDE_CODE_OAUTH_TOKEN"])],
    login: { file: join(usersHome, ".credentials.json"), copy: "claude/.credentials.json" },
    keyHosts: ["api.anthropic.com"],
    loginHosts: ["api.anthropic.com", "platform.claude.com"],
    readTurn,
    async prepare(key) {
      const home = join(request.scratch, "claude");
      await mkdir(home);
      const command = shell(`${key ? await passKeyAsDescriptor(key, home) : ""}${config.run} "$@"`);
      const env = {
        CLAUDE_CODE_MAX_RETRIES: "3",
        ...programEnvironment(config, /^(CLAUDE|ANTHROPIC_)/),
        CLAUDE_CONFIG_DIR: home,
        CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
        ...(config.base_url && { ANTHROPIC_BASE_URL: config.base_url }),
      };
      return { argv: [...command, "claude", ...flags(config, role, request)], env };
    },
  });
}

/** Shell commands that pass the key as an open file with no name, so that it is in no environment or command line. */
async function passKeyAsDescriptor(key: string, home: string): Promise<string> {
  await writeFile(join(home, "key"), key, { mode: 0o600 });
  const kind = SUBSCRIPTION_TOKEN.test(key) ? "OAUTH_TOKEN" : "API_KEY";
  return `exec 3<"$CLAUDE_CONFIG_DIR/key"; rm "$CLAUDE_CONFIG_DIR/key"; export CLAUDE_CODE_${kind}_FILE_DESCRIPTOR=3; `;
}

function flags({ model }: ConfigOf<"claude">, role: Role, request: AgentRequest): string[] {
  return [
    ...["--print", "--output-format", "stream-json", "--verbose", "--no-session-persistence"],
    // Left to itself, --print runs the workspace's hooks and MCP servers without asking.
    ...["--safe-mode", "--setting-sources", "user", "--strict-mcp-config", "--disable-slash-commands"],
    ...["--permission-mode", "dontAsk", "--tools", TOOLS[role]],
    ...(role === "adviser" ? [] : ["--add-dir", ...guideFolders()]),
    // Reading the workspace and the guides needs no permission, and a reviewer is allowed nothing else.
    ...(role === "worker" ? ["--allowedTools", TOOLS.worker] : []),
    ...[
      "--max-budget-usd",
      String(request.budgetUsd),
      "--json-schema",
      answerSchema(role, request, { isStrict: false }),
    ],
    ...(model ? ["--model", model] : []),
  ];
}
