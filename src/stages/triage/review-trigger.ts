import { listReleases, type VersionTag } from "../../adapters/forges/git/tags.ts";
import { invalid } from "../../core/errors.ts";
import { groupBy } from "../../core/lists.ts";
import { compareVersions, parseTag } from "../../core/parse/versions.ts";
import type { ReviewTrigger } from "../../core/records/decision.ts";
import type { Project } from "../../domain/project.ts";
import type { TriageRequest } from "./request.ts";

export const NEXT_RELEASE = "next";

/** The releases, oldest first. Git is asked once, and only if they are wanted. */
export function lazyReleases({ git, config }: Project): () => Promise<VersionTag[]> {
  let releases: Promise<VersionTag[]> | undefined;
  return () => {
    releases ??= listReleases(git, config);
    return releases;
  };
}

export async function buildReviewTrigger(project: Project, request: TriageRequest): Promise<ReviewTrigger> {
  const trigger = { on: request.review_on, people: request.review_at_people, condition: request.review_when };
  const release = request.review_at_release;
  if (release === undefined) return trigger;
  const releases = await lazyReleases(project)();
  if (release === NEXT_RELEASE) return { ...trigger, release, after_release: latestRelease(releases) };
  const past = awaitedRelease({ release }, releases);
  if (!past) return { ...trigger, release };
  throw invalid(
    "already_released",
    `${past} is already released, so the problem would come back at once.`,
    'Name a later release, or give `review_at_release` the value "next".',
    { field: "review_at_release" },
  );
}

/** The tag that fires the trigger, if there is one among `releases`, which are oldest first. */
export function awaitedRelease({ release, after_release }: ReviewTrigger, releases: VersionTag[]): string | undefined {
  if (release === undefined) return undefined;
  if (release !== NEXT_RELEASE) return firstToReach(release, releases);
  const latest = latestRelease(releases);
  if (latest === after_release) return undefined;
  // Deleting the newest tag makes an older one the latest, and that is no release.
  const isKnown = !after_release || releases.some(({ tag }) => tag === after_release);
  return isKnown ? latest : firstToReach(after_release, releases);
}

/** The newest of each package's highest release, so that a backport is not the next release. */
function latestRelease(releases: VersionTag[]): string | undefined {
  const series = groupBy(releases, ({ version }) => `${version.name} ${version.isDotted}`);
  const highest = new Set([...series.values()].map((tags) => lowestFirst(tags).at(-1)));
  return releases.findLast((release) => highest.has(release))?.tag;
}

/** `core@2.0.0` is reached only by that package. A bare `2.0.0` means the root's tags, or any if it has none. */
function firstToReach(wanted: string, releases: VersionTag[]): string | undefined {
  const goal = parseTag(wanted);
  if (!goal) return undefined;
  const named = releases.filter(({ version }) => version.name === goal.name);
  const rivals = named.length > 0 || goal.name ? named : releases;
  // A date or a build number is higher than any version, and says nothing about one.
  const isComparable = ({ version }: VersionTag): boolean => version.isDotted || !goal.isDotted;
  return lowestFirst(rivals.filter(isComparable)).find(({ version }) => compareVersions(version, goal) >= 0)?.tag;
}

function lowestFirst(tags: VersionTag[]): VersionTag[] {
  return tags.toSorted((a, b) => compareVersions(a.version, b.version));
}
