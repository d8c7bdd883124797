import type { Config } from "../../../core/config.ts";

/** A forge's target and tags are mirrored apart from the user's own, so that neither can pass for the other. */
export function targetRef({ forge, project }: Config): string {
  return `${forge.kind === "git" ? "refs/heads/" : "refs/hearsay/heads/"}${project.target}`;
}

/** With no tag, the prefix of them all. */
export function tagRef({ forge }: Config, tag = ""): string {
  return `${forge.kind === "git" ? "refs/tags/" : "refs/hearsay/tags/"}${tag}`;
}
