import type { Config } from "../../core/config/config.ts";
import type { Attempt } from "../../core/records/task.ts";
import { autoApprover } from "../outward/door.ts";

/** Where CI services look for what to run. */
const CI_PATH =
  /^\.(github|gitea|forgejo|circleci|buildkite|semaphore|woodpecker|drone|cirrus|travis|gitlab-ci)[./]|^\.?(appveyor|azure-pipelines|cloudbuild)\b|^Jenkinsfile/i;

/** Whether the patch changes what CI runs. On a branch of the repository, CI would run that with the project's secrets. */
export function changesCi({ files }: Attempt): boolean {
  return files.some((path) => CI_PATH.test(path));
}

/** Whether the patch is pushed for review with no word from a person. */
export function isPushedUnasked(config: Config, attempt: Attempt): boolean {
  return autoApprover(config, "publish") !== null && !changesCi(attempt);
}
