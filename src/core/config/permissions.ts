import type { ForgeKind } from "./sources/index.ts";

interface Need {
  /** It follows "The token can". */
  to: string;
  /** As an App's installation names it. A fine-grained token and a workflow have the same permissions. */
  github: readonly [permission: string, level: "read" | "write"];
  gitea: readonly string[];
  /** What is lost without it, if the feature works all the same. */
  without?: string;
}

/** What Hearsay's token has to be able to do on a forge. `doctor` proves these, and `init` lists them. */
export const TOKEN_NEEDS = {
  comment: { to: "comment on issues", github: ["issues", "write"], gitea: ["write:issue"] },
  label: { to: "label and close issues", github: ["issues", "write"], gitea: ["write:issue"] },
  ask_access: {
    to: "ask who may write",
    github: ["metadata", "read"],
    gitea: ["read:repository", "read:organization", "read:user"],
  },
  push: { to: "push branches", github: ["contents", "write"], gitea: ["write:repository"] },
  open_pull: {
    to: "open and comment on pull requests",
    github: ["pull_requests", "write"],
    gitea: ["write:repository", "write:issue"],
  },
  read_reviews: { to: "read reviews", github: ["pull_requests", "read"], gitea: ["read:repository"] },
  read_checks: {
    to: "read checks",
    github: ["checks", "read"],
    gitea: ["read:repository"],
    without: "the worker does not hear of a failed one",
  },
  read_logs: {
    to: "read the logs of checks",
    github: ["actions", "read"],
    gitea: ["read:repository"],
    without: "the worker learns that a check failed, but not why",
  },
  set_status: { to: "set commit statuses", github: ["statuses", "write"], gitea: ["write:repository"] },
} as const satisfies Record<string, Need>;
export type NeedName = keyof typeof TOKEN_NEEDS;

/** `tracker` is `autonomy.tracker`, and `review` is `forge.review: forge`. */
export const FEATURES = {
  tracker: ["comment", "label", "ask_access"],
  review: ["push", "open_pull", "read_reviews", "ask_access", "read_checks", "read_logs", "set_status"],
} as const satisfies Record<string, NeedName[]>;
export type Feature = keyof typeof FEATURES;

/** As the forge's page for tokens names them: "Pull requests (write)" or "write:issue". Writing includes reading. */
export function listPermissions(kind: ForgeKind, needs: readonly NeedName[]): string[] {
  const all = needs.flatMap((need) =>
    kind === "gitea" ? [...TOKEN_NEEDS[need].gitea] : nameOnGithub(...(TOKEN_NEEDS[need] as Need).github),
  );
  const isIncluded = (name: string): boolean =>
    /\bread\b/.test(name) && all.includes(name.replace(/\bread\b/, "write"));
  return [...new Set(all)].filter((name) => !isIncluded(name));
}

function nameOnGithub(permission: string, level: string): string {
  const name = permission === "statuses" ? "commit statuses" : permission.replace("_", " ");
  return `${name.charAt(0).toUpperCase()}${name.slice(1)} (${level})`;
}
