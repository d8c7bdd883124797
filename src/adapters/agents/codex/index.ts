import { mkdir, writeFile } from "node:fs/promises";
import { homedir } from "node:os";
import { join } from "node:path";
import type { ConfigOf } from "../../../core/config/agents.ts";
import type { AgentRequest } from "../../../core/ports/agent.ts";
import { shell } from "../../../system/process.ts";
import { programEnvironment, runSignedIn } from "../credentials.ts";
import type { ProgramHints } from "../failures.ts";
import { isStrictSchema } from "../json.ts";
import { answerSchema, type Role, type Turn } from "../roles.ts";
import { readTurn } from "./events.ts";

const KEY_VARIABLE = "CODEX_API_KEY";
const HINTS: ProgramHints = {
  name: "Codex",
  install: "Install it with `npm install -g @openai/codex`, or name it in the agent's `run`.",
  signIn: "Run `codex login`, or set OPENAI_API_KEY to a valid key.",
};
// A shell snapshot would hand the key to the agent's commands.
const FEATURES_OFF = ["unbounded_connection_retries", "hooks", "plugins", "apps", "shell_snapshot"];
/** Codex has no one switch for its tools, and some models keep `apply_patch`, which a read-only folder stops. */
const NO_TOOLS = [
  ...["shell_tool", "unified_exec", "code_mode_host", "view_image", "image_generation", "sleep_tool", "goals"].map(
    (name) => `features.${name}`,
  ),
  ...[
    "features.multi_agent",
    "features.multi_agent_v2",
    "agents.enabled",
    "tools.experimental_request_user_input.enabled",
  ],
];

/** OpenAI's Codex CLI, as `codex exec`. */
export function codexTurn(config: ConfigOf<"codex">, role: Role, request: AgentRequest): Promise<Turn> {
  return runSignedIn(config, request, {
    hints: HINTS,
    keyVariables: [KEY_VARIABLE, "OPENAI_API_KEY"],
    login: { file: join(process.env.CODEX_HOME || join(homedir(), ".codex"), "auth.json"), copy: "codex/auth.json" },
    keyHosts: ["api.openai.com"],
    // `codex login --with-api-key` keeps a key in the same file as a subscription's login.
    loginHosts: ["chatgpt.com", "auth.openai.com", "api.openai.com"],
    readTurn: (run, hints) => readTurn(run, hints, config.prices),
    async prepare(key) {
      const home = join(request.scratch, "codex");
      const temporary = join(request.scratch, "tmp");
      const schemaFile = join(request.scratch, "answer.schema.json");
      await Promise.all([mkdir(home), mkdir(temporary), writeFile(schemaFile, answerSchema(role, request))]);
      // Codex sets up no `apply_patch` command when its home lies inside TMPDIR, which a sandbox sets last.
      const command = shell(`export TMPDIR="$AGENT_TMPDIR"; ${config.run} "$@"`);
      const holdsToSchema = role !== "adviser" || isStrictSchema(request.task.schema);
      const schemaFlags = holdsToSchema ? ["--output-schema", schemaFile] : [];
      const own = { CODEX_HOME: home, AGENT_TMPDIR: temporary, ...(key && { [KEY_VARIABLE]: key }) };
      return {
        argv: [...command, "codex", "exec", ...flags(config, role, request), ...schemaFlags, "-"],
        env: { ...programEnvironment(config, /^(CODEX|OPENAI)_/), ...own },
      };
    },
  });
}

function flags({ model, base_url }: ConfigOf<"codex">, role: Role, { confined }: AgentRequest): string[] {
  const ownSandbox = role === "worker" ? "workspace-write" : "read-only";
  const settings = {
    approval_policy: "never",
    // A login shell resets PATH, and so loses the project's toolchain and `apply_patch`.
    allow_login_shell: false,
    web_search: "disabled",
    cli_auth_credentials_store: "file",
    "analytics.enabled": false,
    "shell_environment_policy.exclude": [KEY_VARIABLE],
    ...Object.fromEntries(FEATURES_OFF.map((name) => [`features.${name}`, false])),
    ...(role !== "worker" && { project_doc_max_bytes: 0, "skills.include_instructions": false }),
    ...(role === "adviser" && Object.fromEntries(NO_TOOLS.map((name) => [name, false]))),
    ...(base_url && {
      model_provider: "hearsay",
      "model_providers.hearsay.name": "hearsay",
      "model_providers.hearsay.base_url": base_url,
      "model_providers.hearsay.env_key": KEY_VARIABLE,
      "model_providers.hearsay.request_max_retries": 2,
      "model_providers.hearsay.stream_max_retries": 2,
    }),
  };
  return [
    // With no user config no project is trusted, so the workspace's own config, hooks and MCP servers stay unread.
    ...["--json", "--ephemeral", "--ignore-user-config", "--ignore-rules", "--skip-git-repo-check"],
    ...["--sandbox", confined ? "danger-full-access" : ownSandbox],
    ...(model ? ["--model", model] : []),
    ...Object.entries(settings).flatMap(([name, value]) => ["-c", `${name}=${JSON.stringify(value)}`]),
  ];
}
