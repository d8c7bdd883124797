import type { Config } from "./config.ts";
import type { ForgeKind } from "./sources/index.ts";

export interface ForgeScope {
  source: ForgeKind;
  source_scope: string;
}

/** The forge's repository as the records name it. A forge ignores the case of a name, so they keep it in lower case. */
export function forgeScope({ kind, repo }: { kind: ForgeKind; repo: string }): ForgeScope {
  return { source: kind, source_scope: repo.toLowerCase() };
}

/** Whether this is the repository that the project's pull requests go to. */
export function isForgeRepository({ forge }: Pick<Config, "forge">, source: string, scope: string): boolean {
  return forge.kind !== "git" && forge.kind === source && forgeScope(forge).source_scope === scope;
}

export function isReviewedOnForge({ forge }: Pick<Config, "forge">): boolean {
  return forge.kind !== "git" && forge.review === "forge";
}
