import { dirname, join } from "node:path";
import { onTestFinished, type TestContext, vi } from "vitest";
import { createAgent } from "../../src/adapters/agents/index.ts";
import { AgentConfig } from "../../src/core/config/agents.ts";
import type { AgentRequest } from "../../src/core/ports/agent.ts";
import { runProcess, shellQuote } from "../../src/system/process.ts";
import { installed, realSandbox } from "../support/counterparts.ts";
import { type Files, folder, repository } from "../support/repository.ts";
import { type Model, type Step, scriptedModel } from "./model.ts";

export const KEY = ["made", "up", "for", "the", "tests"].join("-");
const PLATFORM = `${process.platform}-${process.arch}`;
const PRICES = { input: 3, output: 15 };

const program = (context: TestContext, path: string) => installed(context, `agents/node_modules/${path}`);

/** Does what the script says, with no model in between. */
const COMMAND = `for (const step of JSON.parse(process.argv[1])) {
  if (step.shell) require("child_process").spawnSync(step.shell, { shell: true });
  if (step.say) console.log(step.say);
}`;

/** Each kind's config for its real program, pointed at the scripted model. */
export const KINDS = {
  command: (_context: TestContext, _model: Model, steps: Step[]) => ({
    kind: "command",
    run: ["node", "-e", COMMAND, JSON.stringify(steps)].map(shellQuote).join(" "),
  }),
  codex: (context: TestContext, { url }: Model) => ({
    kind: "codex",
    run: program(context, "@openai/codex/bin/codex.js"),
    model: "scripted",
    base_url: `${url}/v1`,
    api_key_env: "MODEL_PASS",
    prices: PRICES,
  }),
  claude: (context: TestContext, { url }: Model) => ({
    kind: "claude",
    run: program(context, `@anthropic-ai/claude-code-${PLATFORM}/claude`),
    model: "claude-sonnet-4-5",
    base_url: url,
    api_key_env: "MODEL_PASS",
  }),
  acp(context: TestContext, { url, host }: Model) {
    const provider = {
      npm: "@ai-sdk/openai-compatible",
      options: { baseURL: `${url}/v1`, apiKey: "{env:MODEL_PASS}" },
      models: { m: { limit: { context: 100_000, output: 4000 }, cost: PRICES } },
    };
    const settings = shellQuote(JSON.stringify({ model: "scripted/m", provider: { scripted: provider } }));
    const opencode = program(context, `opencode-${PLATFORM}/bin/opencode`);
    const run = `OPENCODE_DISABLE_MODELS_FETCH=1 OPENCODE_CONFIG_CONTENT=${settings} ${opencode} acp`;
    return { kind: "acp", run, env: ["MODEL_PASS"], hosts: [host] };
  },
};
export type Kind = keyof typeof KINDS;

/** An empty home and environment, so that no adapter can find a key, login or program of the machine's. */
export function newUser() {
  const home = folder();
  const kept = { TMPDIR: process.env.TMPDIR, HOME: home, PATH: `${dirname(process.execPath)}:/usr/bin:/bin` };
  for (const name of Object.keys(process.env)) vi.stubEnv(name, undefined);
  for (const [name, value] of Object.entries({ ...kept, MODEL_PASS: KEY })) vi.stubEnv(name, value);
  onTestFinished(() => void vi.unstubAllEnvs());
  return home;
}

/** A request whose program runs unconfined. It is for the tests' own scripts, never for a real agent. */
export function plainRequest(files: Files = {}) {
  const workspace = repository({ "src/a.txt": "old\n", ...files });
  const seen = { hosts: [] as string[], secrets: [] as string[], log: "" };
  const request: AgentRequest = {
    prompt: "Mend the widget.",
    task: {},
    workspace,
    scratch: folder(),
    budgetUsd: 5,
    confined: false,
    conceal: (secrets) => void seen.secrets.push(...secrets),
    launch(started) {
      seen.hosts.push(...started.hosts);
      seen.secrets.push(...started.secrets);
      return runProcess({ ...started, cwd: workspace, timeoutMs: 150_000 });
    },
  };
  return { request, seen };
}

export const agentFrom = (config: object) => createAgent(AgentConfig.parse(config));

/**
 * A real program in the real sandbox, where it reaches only the scripted model, whatever hosts its adapter names.
 * The workspace is writable for a reviewer too, unless `readOnly`, so that the program's own restraint shows.
 */
export async function stage(context: TestContext, kind: Kind, steps: Step[], files: Files = {}) {
  const home = newUser();
  const model = await scriptedModel(steps);
  const config = KINDS[kind](context, model, steps);
  const sandbox = await realSandbox(context, folder());
  const { request, seen } = plainRequest(files);
  const { workspace, scratch } = request;

  const requestWith = ({
    readOnly = false,
    ...changes
  }: Partial<AgentRequest> & { readOnly?: boolean } = {}): AgentRequest => ({
    ...request,
    confined: true,
    async launch({ hosts, secrets, ...started }) {
      seen.hosts.push(...hosts);
      seen.secrets.push(...secrets);
      const access = { writable: readOnly ? [scratch] : [scratch, workspace], readable: [workspace] };
      const run = await sandbox.run(
        { ...started, cwd: workspace, timeoutMs: 150_000 },
        { profile: "agent", hosts: [model.host], home: join(folder(), "home"), ...access },
      );
      seen.log += run.log;
      context.onTestFailed(() => console.error(run.log.slice(-2500)));
      return run;
    },
    ...changes,
  });
  return { agent: agentFrom(config), config, model, home, workspace, seen, request: requestWith };
}
