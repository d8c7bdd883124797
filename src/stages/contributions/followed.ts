import { notFound, refused } from "../../core/errors.ts";
import { contributionScope } from "../../core/records/contribution.ts";
import type { Contract } from "../../core/records/task.ts";
import { DAY_MS, earlierBy } from "../../core/time/period.ts";
import type { Project } from "../../domain/project.ts";
import { type ListedContribution, listContributions } from "../../store/contributions.ts";
import type { Scope } from "../../store/signals/read.ts";

/** How long a pull request is still looked at after it is merged or closed. */
const AFTERWARDS_MS = 30 * DAY_MS;

export function listFollowed({ config, store }: Project, number?: number): Promise<ListedContribution[]> {
  const scope = contributionScope(config);
  const since = earlierBy(store.now(), AFTERWARDS_MS);
  return scope ? listContributions(store.db, scope, { since, number }) : Promise.resolve([]);
}

export async function getFollowed(project: Project, number: number): Promise<ListedContribution> {
  requireForgeReview(project);
  const [found] = await listFollowed(project, number);
  if (found) return found;
  throw notFound(
    "unknown_pull",
    `Hearsay follows no pull request ${number}.`,
    `It follows people's open pull requests that name an issue, as in "Fixes #12".`,
    { field: "pull" },
  );
}

export function requireForgeReview({ config }: Pick<Project, "config">): Scope {
  const scope = contributionScope(config);
  if (scope) return scope;
  throw refused(
    "forge_review_off",
    "Hearsay does not follow contributors' pull requests here.",
    "Set forge.review to forge in hearsay.yaml.",
  );
}

/** Whether it is for the target, and names an issue that Hearsay knows. */
export function isRelevant({ config }: Project, { branch, issues }: ListedContribution): boolean {
  return issues.length > 0 && branch === config.project.target;
}

/** One that was merged straight after its go-ahead is still proven, since that decides whether it is linked. */
export function wantsProof(project: Project, contribution: ListedContribution): boolean {
  const { state, asked_by, verdict, merge, link_tried } = contribution;
  if (verdict || !isRelevant(project, contribution)) return false;
  if (state === "merged") return merge?.isLinked === false && !link_tried;
  return state === "open" || (state === "draft" && asked_by !== null);
}

/** It has to show a bug, unless all of its problems are features. */
export function claimOf({ issues }: ListedContribution): Contract["kind"] {
  const areFeatures = issues.every(({ contract, kind }) =>
    contract ? contract.kind === "feature" : kind === "feature_request",
  );
  return areFeatures ? "feature" : "bug";
}
