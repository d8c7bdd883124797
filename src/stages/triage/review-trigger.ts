import picomatch from "picomatch";
import { tagRef } from "../../adapters/forges/git/refs.ts";
import { invalid } from "../../core/errors.ts";
import { compareToRelease } from "../../core/parse/versions.ts";
import type { ReviewTrigger } from "../../core/records/decision.ts";
import type { Project } from "../../domain/project.ts";
import type { TriageRequest } from "./request.ts";

export const NEXT_RELEASE = "next";

/** The release tags, highest first. Git is asked once, and only if they are wanted. */
export function lazyReleases({ git, config }: Project): () => Promise<string[]> {
  let releases: Promise<string[]> | undefined;
  async function list(): Promise<string[]> {
    const prefix = tagRef(config);
    const { ok, stdout } = await git.try([
      ...["-c", "versionsort.suffix=-"],
      ...["for-each-ref", "--sort=-version:refname", "--format=%(refname)", prefix],
    ]);
    const tags = (ok ? String(stdout) : "").split("\n").map((ref) => ref.slice(prefix.length));
    return tags.filter((tag) => tag !== "" && picomatch.isMatch(tag, config.release.tags, { bash: true }));
  }
  return () => {
    releases ??= list();
    return releases;
  };
}

export async function buildReviewTrigger(project: Project, request: TriageRequest): Promise<ReviewTrigger> {
  const trigger = { on: request.review_on, people: request.review_at_people, condition: request.review_when };
  const release = request.review_at_release;
  if (release === undefined) return trigger;
  const releases = await lazyReleases(project)();
  if (release === NEXT_RELEASE) return { ...trigger, release, after_release: releases[0] };
  const past = awaitedRelease({ release }, releases);
  if (!past) return { ...trigger, release };
  throw invalid(
    "already_released",
    `${past} is already released, so the problem would come back at once.`,
    'Name a later release, or give `review_at_release` the value "next".',
    { field: "review_at_release" },
  );
}

/** The tag that fires the trigger, if there is one among `releases`, which are highest first. */
export function awaitedRelease({ release, after_release }: ReviewTrigger, releases: string[]): string | undefined {
  if (release === undefined) return undefined;
  if (release !== NEXT_RELEASE) return releases.findLast((tag) => tag === release || reaches(tag, release));
  const [highest] = releases;
  if (!highest || highest === after_release) return undefined;
  // Deleting the newest tag makes an older one the highest, and that is no release.
  return !after_release || releases.includes(after_release) || reaches(highest, after_release) ? highest : undefined;
}

function reaches(tag: string, version: string): boolean {
  return (compareToRelease(tag, version) ?? -1) >= 0;
}
