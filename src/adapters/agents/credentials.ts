import { existsSync } from "node:fs";
import type { ConfigOf } from "../../core/config/agents.ts";
import { untrustedEnvironment } from "../../system/environment.ts";

type Config = ConfigOf<"codex" | "claude">;

/** Servers on one's own machine ask for no key, but the programs insist on sending one. */
const NO_KEY = "none";

export type Credential = { key: string } | { loginFile: string };

/** A key wins over a login, and a subscription's login is never sent to a `base_url`. */
export function findCredential(config: Config, usualVariables: string[], loginFile: string): Credential | undefined {
  const [key] = readVariables(config.api_key_env ? [config.api_key_env] : usualVariables);
  if (key) return { key };
  if (config.api_key_env) return undefined;
  if (config.base_url) return { key: NO_KEY };
  return existsSync(loginFile) ? { loginFile } : undefined;
}

export function readVariables(variables: readonly string[]): string[] {
  return variables.flatMap((name) => process.env[name] || []);
}

export function modelHosts({ base_url, hosts }: Config, usual: string[]): string[] {
  if (!base_url) return [...usual, ...hosts];
  const { hostname, port, protocol } = new URL(base_url);
  return [`${hostname}:${port || (protocol === "https:" ? 443 : 80)}`, ...hosts];
}

/** Leaves out the key, and variables that match `own`, since OPENAI_BASE_URL and its like could redirect the key. */
export function programEnvironment({ env, api_key_env }: Config, own: RegExp): NodeJS.ProcessEnv {
  const isKept = (name: string): boolean => env.includes(name) || !(own.test(name) || name === api_key_env);
  return Object.fromEntries(Object.entries(untrustedEnvironment(env)).filter(([name]) => isKept(name)));
}
