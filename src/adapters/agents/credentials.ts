import { existsSync } from "node:fs";
import type { ConfigOf } from "../../core/config/agents.ts";
import type { AgentRequest } from "../../core/ports/agent.ts";
import type { ProcessResult, Program } from "../../core/ports/program.ts";
import { UNKNOWN_USAGE } from "../../core/records/task.ts";
import { untrustedEnvironment } from "../../system/environment.ts";
import type { ProgramHints } from "./failures.ts";
import { type Login, withLogins } from "./login.ts";
import type { Turn } from "./roles.ts";

type Config = ConfigOf<"codex" | "claude">;

/** Servers on one's own machine ask for no key, but the programs insist on sending one. */
const NO_KEY = "none";

/** A program that signs in with a key, or else with a subscription's login. */
interface SignedInProgram {
  hints: ProgramHints;
  /** Where its key is if the config names no variable. */
  keyVariables: string[];
  login: Login;
  keyHosts: string[];
  loginHosts: string[];
  prepare(key: string | undefined): Promise<Pick<Program, "argv" | "env">>;
  readTurn(run: ProcessResult, hints: ProgramHints): Turn;
}

/** A key wins over a login, and a subscription's login is never sent to a `base_url`. */
export async function runSignedIn(config: Config, request: AgentRequest, program: SignedInProgram): Promise<Turn> {
  const { api_key_env, base_url } = config;
  const hints = api_key_env ? { ...program.hints, signIn: `Set ${api_key_env} to a valid key.` } : program.hints;
  const [found] = readVariables(api_key_env ? [api_key_env] : program.keyVariables);
  const key = found ?? (base_url && !api_key_env ? NO_KEY : undefined);
  if (!key && (api_key_env || !existsSync(program.login.file)))
    return {
      usage: UNKNOWN_USAGE,
      stop: "unavailable",
      reason: `${hints.name} has no key or login.`,
      hint: hints.signIn,
    };

  const prepared = await program.prepare(key);
  const hosts = modelHosts(config, key ? program.keyHosts : program.loginHosts);
  const secrets = [...(key ? [key] : []), ...readVariables(config.env)];
  const launch = (): Promise<ProcessResult> => request.launch({ ...prepared, input: request.prompt, hosts, secrets });
  return program.readTurn(await withLogins(key ? [] : [program.login], request, launch), hints);
}

export function readVariables(variables: readonly string[]): string[] {
  return variables.flatMap((name) => process.env[name] || []);
}

function modelHosts({ base_url, hosts }: Config, usual: string[]): string[] {
  if (!base_url) return [...usual, ...hosts];
  const { hostname, port, protocol } = new URL(base_url);
  return [`${hostname}:${port || (protocol === "https:" ? 443 : 80)}`, ...hosts];
}

/** Leaves out the key, and variables that match `own`, since OPENAI_BASE_URL and its like could redirect the key. */
export function programEnvironment({ env, api_key_env }: Config, own: RegExp): NodeJS.ProcessEnv {
  const isKept = (name: string): boolean => env.includes(name) || !(own.test(name) || name === api_key_env);
  return Object.fromEntries(Object.entries(untrustedEnvironment(env)).filter(([name]) => isKept(name)));
}
