import { keyVariable } from "../../../adapters/llm/providers.ts";
import type { Config } from "../../../core/config/config.ts";
import { PURPOSES } from "../../../core/config/models.ts";
import { FEATURES, listPermissions } from "../../../core/config/permissions.ts";
import { GITEA_TOKEN_ENV } from "../../../core/config/sources/gitea.ts";
import type { ForgeKind } from "../../../core/config/sources/index.ts";
import { listOf } from "../../../core/text.ts";
import { STORE_KEY_VARIABLE, variablesNamedIn } from "../../../system/environment.ts";
import { MAKE_KEY } from "../../records-place.ts";

export interface Secret {
  name: string;
  /** Where Hearsay finds it. */
  variable: string;
  /** What to put in it. Null for the job's own token, which is always there. */
  value: string | null;
}

const TOKEN_VARIABLES = { github: "GITHUB_TOKEN", gitea: GITEA_TOKEN_ENV };
const AGENT_KEYS: Partial<Record<string, string>> = { claude: "ANTHROPIC_API_KEY", codex: "OPENAI_API_KEY" };

/** The token with which Hearsay works in a repository's issues and pull requests. */
export interface Token {
  forge: ForgeKind;
  variable: string;
  /** As the forge's page for tokens names them. */
  permissions: string[];
}

function tokenPermissions(forge: ForgeKind): string[] {
  return listPermissions(forge, [...FEATURES.tracker, ...FEATURES.review]);
}

export function describeToken(config: Config, forge: ForgeKind): Token {
  const [variable = TOKEN_VARIABLES[forge]] = tokenVariables(config, forge).keys();
  return { forge, variable, permissions: tokenPermissions(forge) };
}

/** The variables that hold the token of each GitHub or Gitea repository in the config. */
function tokenVariables({ forge, sources }: Config, host: ForgeKind): Map<string, ForgeKind> {
  const places = [forge, ...sources].filter((place) => "repo" in place);
  const withToken = places.filter((place) => !("app" in place && place.app));
  const named = withToken.map(({ kind, token_env }) => [token_env ?? TOKEN_VARIABLES[kind], kind] as const);
  return new Map(places.length > 0 ? named : [[TOKEN_VARIABLES[host], host]]);
}

function programVariables({ agents, models }: Config): string[] {
  const programs = [...Object.values(agents), ...PURPOSES.map((purpose) => models[purpose])];
  return programs.flatMap((program) => {
    if (!program) return [];
    if (!("kind" in program)) return keyVariable(program) ?? [];
    const isHosted = !("api_key_env" in program || "base_url" in program);
    const key = isHosted ? AGENT_KEYS[program.kind] : undefined;
    return key ? [...program.env, key] : program.env;
  });
}

export function listSecrets(config: Config, host: ForgeKind): Secret[] {
  const tokens = tokenVariables(config, host);
  const variables = new Set([...tokens.keys(), ...variablesNamedIn(config), ...programVariables(config)]);
  const ofStore = {
    [STORE_KEY_VARIABLE]: `the output of \`${MAKE_KEY}\`; keep a copy, since the records open only with it`,
    HEARSAY_DATABASE_URL: "optional: a PostgreSQL database, to keep the records there instead",
  };
  return [
    ...Object.entries(ofStore).map(([name, value]) => ({ name, variable: name, value })),
    ...[...variables].map((variable) => {
      if (host === "github" && variable === TOKEN_VARIABLES.github) return { name: variable, variable, value: null };
      const kind = tokens.get(variable);
      // Both forges keep these names for themselves.
      const name = variable.replace(/^(?=(GITHUB|GITEA)_)/i, "HEARSAY_");
      return {
        name,
        variable,
        value: kind
          ? `a token of an account that may write here, with ${listOf(tokenPermissions(kind))}`
          : `what hearsay.yaml expects in ${variable}`,
      };
    }),
  ];
}

/** What a maintainer has to set on the forge, besides the secrets. */
export function listSettings({ agents }: Config, host: ForgeKind, usesJobToken: boolean): string[] {
  const settings = [
    "Set the variable HEARSAY_SOURCE to the Hearsay that jobs build, as GIT_URL#COMMIT with the whole hash.",
    !usesJobToken &&
      "If the token is a bot's, set the variable HEARSAY_BOT to its login, so that its merges and closings start no job.",
    usesJobToken && 'Under Actions, General, turn on "Allow GitHub Actions to create and approve pull requests".',
    usesJobToken &&
      "Pull requests that the job's token opens start no checks. If you require checks, name another token in `token_env`, and run this again.",
    host === "gitea" && "Turn on Actions for the repository, with a runner that has the label ubuntu-latest.",
    host === "gitea" &&
      "For the sandbox, give the runner's containers `--security-opt` with seccomp=unconfined, apparmor=unconfined and systempaths=unconfined.",
    host === "gitea" &&
      "Gitea 1.25 runs a review's workflows from the pull request's own commit, and does not mark a fork's as such. Where strangers can open pull requests, its secrets are not safe: run Hearsay on a server there.",
    Object.values(agents).some((agent) => agent && agent.kind !== "command") &&
      "Add a step that installs your agent's program, before the loop runs.",
  ];
  return settings.filter((setting) => setting !== false);
}
