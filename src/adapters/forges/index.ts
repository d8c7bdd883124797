import type { Forge } from "../../core/ports/forge.ts";
import type { Surroundings } from "../../core/ports/source.ts";
import type { Settings } from "../../system/settings.ts";
import { giteaForge } from "./gitea.ts";
import { githubForge } from "./github.ts";

/** Undefined for `git`, where the target and the releases are this repository's own. */
export function createForge({ config }: Pick<Settings, "config">, surroundings: Surroundings): Forge | undefined {
  const { forge, project } = config;
  switch (forge.kind) {
    case "git":
      return undefined;
    case "github":
      return githubForge(forge, project.target, surroundings);
    case "gitea":
      return giteaForge(forge, project.target, surroundings);
  }
}
