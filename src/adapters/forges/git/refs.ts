import type { Config } from "../../../core/config/config.ts";
import { isRemote } from "../../../core/config/sources/index.ts";

/** The git remote that holds the target and the releases of a project with no forge. */
export function gitRemoteName({ forge }: Config): string | undefined {
  return forge.kind === "git" ? forge.remote : undefined;
}

/** Whether the target and the releases are copies of a remote's. */
export function isMirrored({ forge }: Config): boolean {
  return isRemote(forge);
}

/** A remote's target and tags are kept under refs/hearsay/, so that a local branch or tag is never taken for them. */
export function targetRef(config: Config): string {
  return `${isMirrored(config) ? "refs/hearsay/heads/" : "refs/heads/"}${config.project.target}`;
}

/** The full ref of a release tag. Without `tag`, the prefix that all of them share. */
export function tagRef(config: Config, tag = ""): string {
  return `${isMirrored(config) ? "refs/hearsay/tags/" : "refs/tags/"}${tag}`;
}

/** On the forge, `store` holds the records. `lock` exists only while a process has the turn to change them. */
export const STORE_REFS = { store: "refs/hearsay/store", lock: "refs/hearsay/lock" } as const;
