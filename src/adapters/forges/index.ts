import type { Forge } from "../../core/ports/forge.ts";
import type { Surroundings } from "../../core/ports/source.ts";
import type { Settings } from "../../system/settings.ts";
import { connectForge } from "../sources/index.ts";

/** The project's forge, or undefined if `forge.kind` is `git`. Each forge's code is in its folder under sources/. */
export function createForge({ config }: Pick<Settings, "config">, surroundings: Surroundings): Forge | undefined {
  const { forge, project } = config;
  return forge.kind === "git" ? undefined : connectForge(forge, project.target, surroundings);
}
