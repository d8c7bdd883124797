import type { Config } from "../../../core/config/config.ts";

/** The git remote that holds the target and the releases of a project with no forge. */
export function gitRemoteName({ forge }: Config): string | undefined {
  return forge.kind === "git" ? forge.remote : undefined;
}

/** Whether the target and the releases are a remote's, rather than this repository's own. */
export function isMirrored(config: Config): boolean {
  return config.forge.kind !== "git" || gitRemoteName(config) !== undefined;
}

/** A remote's target and tags are mirrored apart from the user's own, so that neither can pass for the other. */
export function targetRef(config: Config): string {
  return `${isMirrored(config) ? "refs/hearsay/heads/" : "refs/heads/"}${config.project.target}`;
}

/** With no tag, the prefix of them all. */
export function tagRef(config: Config, tag = ""): string {
  return `${isMirrored(config) ? "refs/hearsay/tags/" : "refs/tags/"}${tag}`;
}
