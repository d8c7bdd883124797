import { isReviewedOnForge } from "../../core/config/forge.ts";
import type { Feature } from "../../core/config/permissions.ts";
import type { Surroundings } from "../../core/ports/source.ts";
import { type Diagnosis, note, ok, problem } from "../../core/records/diagnosis.ts";
import { Git } from "../../system/git/git.ts";
import type { Settings } from "../../system/settings.ts";
import { diagnose } from "../sources/failures.ts";
import { connectPermissions, type TrackerConfig } from "../sources/index.ts";
import { remoteHead } from "./git/remote.ts";
import { createForge } from "./index.ts";
import { examinePermissions } from "./permissions.ts";

/** Tries the token on the API and on git, and writes nothing. It is apart because `doctor` may not import index.ts. */
export async function diagnoseForge(settings: Settings, surroundings: Surroundings): Promise<Diagnosis[]> {
  const forge = createForge(settings, surroundings);
  if (!forge) return [];
  const { target } = settings.config.project;
  return diagnose("forge", async () => {
    if (!(await remoteHead(new Git(settings.root), forge, target)))
      return [problem("forge", `${forge.repo} has no branch ${target}.`, "Push it, or set project.target.")];
    const cure = "To publish, give it write access. The token of an App or a workflow may have that all the same.";
    const access = (await forge.mayPush())
      ? ok("forge", `The token reaches ${target} of ${forge.repo}.`)
      : note("forge", `${forge.repo} does not say that the token may push.`, cure);
    return [access, ...((await forge.examine?.()) ?? [])];
  });
}

/** Proves each permission that the tracker and the review on the forge need, where they are on. */
export async function diagnosePermissions(
  { config }: Pick<Settings, "config">,
  trackers: readonly TrackerConfig[],
  surroundings: Surroundings,
): Promise<Diagnosis[]> {
  const { forge, project } = config;
  const examine = (site: TrackerConfig, feature: Feature): Promise<Diagnosis[]> =>
    diagnose(feature, () => examinePermissions(connectPermissions(site, project.target, surroundings), feature));
  const found: Diagnosis[] = [];
  for (const site of trackers) found.push(...(await examine(site, "tracker")));
  if (forge.kind !== "git" && isReviewedOnForge(config)) found.push(...(await examine(forge, "review")));
  return found;
}
