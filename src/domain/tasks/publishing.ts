import { isReviewedOnForge } from "../../core/config/forge.ts";
import type { Attempt, Task } from "../../core/records/task.ts";
import { autoApprover } from "../outward/door.ts";
import type { Project } from "../project.ts";
import { isSecurityFix } from "./public-words.ts";

/** Where CI services look for what to run. */
const CI_PATH =
  /^\.(github|gitea|forgejo|circleci|buildkite|semaphore|woodpecker|drone|cirrus|travis|gitlab-ci)[./]|^\.?(appveyor|azure-pipelines|cloudbuild)\b|^Jenkinsfile/i;

export function describeUnpublished({ status }: Task): string {
  return `it is ${status === "review_pending" ? "proven" : "approved"}, and not yet published`;
}

/** Undefined if the patch is pushed unasked. The reason may name a security problem, so it is not for the forge. */
export async function whyPublishingNeedsPerson(
  { config, store }: Project,
  task: Task,
  { files }: Attempt,
): Promise<string | undefined> {
  if (isReviewedOnForge(config)) {
    if (await isSecurityFix(store.db, task))
      return "it fixes a security problem, which a pull request would show to all who can read the repository";
    if (files.some((path) => CI_PATH.test(path)))
      return "it changes CI's own files, which a push would run with the repository's secrets";
  }
  return autoApprover(config, "publish") ? undefined : describeUnpublished(task);
}
