import { INBOX_STATES, SET_ASIDE_STATES, type State } from "../../../../src/core/lifecycle.ts";
import { count, listOf } from "../../../../src/core/text.ts";
import type { ResultOf } from "../../api/client.ts";

export type Problem = ResultOf<"cluster show">;
/** A problem as a person saw it when they chose to act on it. */
export type SeenProblem = Pick<Problem, "cluster_id" | "title" | "state_tag">;

export function problemPath(cluster_id: string): string {
  return `/problems/${encodeURIComponent(cluster_id)}`;
}

export function canBeDecided(status: State): boolean {
  return INBOX_STATES.includes(status) || SET_ASIDE_STATES.includes(status);
}

export function environmentName({ os, app_version }: Problem["signals"][number]["environment"]): string {
  return [app_version, os].filter((part) => part !== "unknown").join(" on ");
}

/** When a problem returns to the inbox, such as "on 2027-01-31 or at 5 people". Empty without a trigger. */
export function formatReviewTrigger({
  on,
  people,
  release,
  condition,
}: Problem["decisions"][number]["review_trigger"]): string {
  const triggers = [
    on && `on ${on}`,
    people && `at ${count(people, "person", "people")}`,
    release && (release === "next" ? "with the next release" : `with ${release}`),
    condition && `when: ${condition}`,
  ];
  return listOf(
    triggers.filter((trigger) => typeof trigger === "string"),
    "or",
  );
}
