import type { Surroundings } from "../../core/ports/source.ts";
import { type Diagnosis, note, ok, problem } from "../../core/records/diagnosis.ts";
import { Git } from "../../system/git/git.ts";
import type { Settings } from "../../system/settings.ts";
import { diagnose } from "../sources/failures.ts";
import { remoteHead } from "./git/remote.ts";
import { createForge } from "./index.ts";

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
