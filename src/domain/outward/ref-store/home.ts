import { realSurroundings } from "../../../adapters/sources/configured.ts";
import { connectForge } from "../../../adapters/sources/index.ts";
import type { Config } from "../../../core/config/config.ts";
import { ForgeConfig } from "../../../core/config/sources/index.ts";
import { invalid } from "../../../core/errors.ts";
import type { Forge } from "../../../core/ports/forge.ts";
import { STORE_KEY_VARIABLE } from "../../../system/environment.ts";
import { Git } from "../../../system/git/git.ts";
import type { Settings } from "../../../system/settings.ts";

export type Home = Exclude<ForgeConfig, { kind: "git" }>;

/** The repository that this project is a clone of: its forge, or else the source that `origin` points to. */
export async function findHome({ root, config }: { root: string; config: Config }): Promise<Home | undefined> {
  if (config.forge.kind !== "git") return config.forge;
  const origin = (await new Git(root).ask(["config", "remote.origin.url"])) ?? "";
  const [, repo] = origin.toLowerCase().match(/([\w.-]+\/[\w.-]+?)(?:\.git)?\/?$/) ?? [];
  for (const source of config.sources) {
    if (!("repo" in source) || source.repo.toLowerCase() !== repo) continue;
    const access = source.kind === "gitea" ? { url: source.url } : { api_url: source.api_url, app: source.app };
    return ForgeConfig.parse({ kind: source.kind, repo: source.repo, token_env: source.token_env, ...access }) as Home;
  }
  return undefined;
}

/** The repository whose ref holds the records. */
export async function connectHome(settings: Settings, signal: AbortSignal): Promise<Forge> {
  const home = await findHome(settings);
  if (home) return connectForge(home, settings.config.project.target, realSurroundings(settings.root, signal));
  throw invalid(
    "no_forge",
    `${STORE_KEY_VARIABLE} is set, but hearsay.yaml names no repository to keep the records in.`,
    `Set \`forge\` to this GitHub or Gitea repository, or unset ${STORE_KEY_VARIABLE}.`,
  );
}
