import { gitRemoteName } from "../../adapters/forges/git/refs.ts";
import { fetchMirror } from "../../adapters/forges/git/remote.ts";
import { createForge } from "../../adapters/forges/index.ts";
import { realSurroundings } from "../../adapters/sources/configured.ts";
import { refused } from "../../core/errors.ts";
import type { Forge } from "../../core/ports/forge.ts";
import { refuseIfPaused } from "../../store/pauses.ts";
import type { Project } from "../project.ts";

/** Undefined for `git`. */
export function forgeOf(project: Project): Forge | undefined {
  return createForge(project, realSurroundings(project.root, project.signal));
}

/** Fetches the remote's target and tags, if there is one. It calls the network, so it is not for a survey. */
export async function fetchTarget(project: Project): Promise<void> {
  const remote = forgeOf(project) ?? gitRemoteName(project.config);
  if (remote) await fetchMirror(project.git, remote, project.config);
}

export async function assertMayPublish({ config, store }: Project): Promise<void> {
  if (config.autonomy.publish === "off")
    throw refused("publish_off", "autonomy.publish does not let Hearsay push.", "Set it to ask, or push with git.");
  await refuseIfPaused(store.db, "publishing");
}
