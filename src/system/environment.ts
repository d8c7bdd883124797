import type { Config } from "../core/config/config.ts";
import { PURPOSES } from "../core/config/models.ts";

const CREDENTIAL_NAME = /TOKEN|SECRET|PASSW|CREDENTIAL|(^|_)(API_?)?KEY(_|$)|(^|_)AUTH|_PAT$|_DSN$|WEBHOOK|COOKIE/i;
const URL_WITH_PASSWORD = /:\/\/[^/\s:@]*:[^/\s@]+@/;
// A proxy's address may have no scheme, and its login may be a token with no password. Java takes it as an option.
const PROXY_WITH_LOGIN = /^(\w+_)?proxy=.*@|\.proxyPassword=/i;
// With NODE_TEST_CONTEXT inherited, `node --test` runs nothing and exits 0. npm's run-script variables point at
// the project that started Hearsay.
const NOT_INHERITED =
  /^(HEARSAY_|GIT_|VITEST|JEST_|npm_(package|lifecycle)_|(NODE_TEST_CONTEXT|INIT_CWD|OLDPWD|PWD|npm_config_local_prefix)$)/;

const TOOLCHAIN_VARIABLE = new RegExp(
  [
    "^(PATH|HOME|USER|LOGNAME|SHELL|LANG|LC_\\w+|TZ|TERM|CI|CC|CXX|VIRTUAL_ENV|CONDA_PREFIX|GO[A-Z0-9]+)$",
    "^(NODE|NPM_CONFIG|YARN|PNPM|COREPACK|BUN|PIP|UV|CARGO|RUSTUP|JAVA|MAVEN|GRADLE|CMAKE|ASDF|MISE|SSL_CERT)_|^PYTHON",
    "_(HOME|ROOT|DIR|PROXY|CA_BUNDLE)$",
  ].join("|"),
  "i",
);

/** The secret that records in a git ref are encrypted with. */
export const STORE_KEY_VARIABLE = "HEARSAY_STORE_KEY";

/** The database's URL and the store's key open every record, so no program that Hearsay starts gets them. */
export function withoutDatabase(env: NodeJS.ProcessEnv = process.env): NodeJS.ProcessEnv {
  const { HEARSAY_DATABASE_URL: _url, [STORE_KEY_VARIABLE]: _key, ...rest } = env;
  return rest;
}

/**
 * The environment for an agent, a test or any other code that Hearsay does not trust. It is this process's own, without
 * the variables that look like credentials or point back at the project. Those named in `passed` are always kept.
 */
export function untrustedEnvironment(passed: readonly string[] = []): NodeJS.ProcessEnv {
  const isHarmless = (name: string, value = ""): boolean =>
    !NOT_INHERITED.test(name) &&
    !CREDENTIAL_NAME.test(name) &&
    !URL_WITH_PASSWORD.test(value) &&
    !PROXY_WITH_LOGIN.test(`${name}=${value}`);
  return Object.fromEntries(
    Object.entries(withoutDatabase()).filter(([name, value]) => passed.includes(name) || isHarmless(name, value)),
  );
}

/** A secret can have any name. Of the variables that `env` inherits unchanged, this keeps those that toolchains read. */
export function onlyToolchainVariables(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  return Object.fromEntries(
    Object.entries(env).filter(([name, value]) => value !== process.env[name] || TOOLCHAIN_VARIABLE.test(name)),
  );
}

/** The variables that the config says hold credentials, whatever their names look like. */
export function namedCredentials({ sources, forge, notices, agents, models }: Config, withAgents: boolean): string[] {
  const agentVariables = [...Object.values(agents), ...PURPOSES.map((purpose) => models[purpose])].flatMap((agent) =>
    agent ? [...("env" in agent ? agent.env : []), "api_key_env" in agent ? agent.api_key_env : undefined] : [],
  );
  return [...variablesNamedIn([...sources, forge, ...notices]), ...(withAgents ? agentVariables : [])].filter(
    (name) => name !== undefined,
  );
}

export function variablesNamedIn(settings: object): string[] {
  return Object.entries(settings).flatMap(([key, value]) => {
    if (typeof value === "object" && value !== null) return variablesNamedIn(value);
    return key.endsWith("_env") && typeof value === "string" ? value : [];
  });
}
