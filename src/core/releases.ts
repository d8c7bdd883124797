import picomatch from "picomatch";
import type { Config } from "./config/config.ts";
import { isPreRelease, parseTag, type Version } from "./parse/versions.ts";

type ReleaseConfig = Pick<Config, "release">;

/** As in `git tag --list`, `*` also matches a slash, and `[!a]` is any other character. */
const LIKE_GIT = { bash: true, posix: true };

/** Why a tag is no release. */
export type Objection = "no_version" | "outside_pattern" | "pre_release";

/** Whether a tag of this name is a release: it is a version, matches `release.tags`, and is final or need not be. */
export function isRelease(config: ReleaseConfig, tag: string): boolean {
  return releaseJudge(config)(tag) === undefined;
}

/** The rule behind `isRelease`, for judging many tags. The judge answers undefined for a release. */
export function releaseJudge({ release }: ReleaseConfig): (tag: string) => Objection | undefined {
  const matches = picomatch(release.tags, LIKE_GIT);
  // The `v` of `v*` stands before a number, and is not the first letter of `vendor-1.2`.
  const matchesNamed = picomatch(
    release.tags.replace(/(?<![a-z\d])v\*/gi, (v) => `${v[0]}[0-9]*`),
    LIKE_GIT,
  );
  return (tag) => {
    const version = parseTag(tag);
    if (!version || (needsNaming(version) && !namesInPattern({ release }, version))) return "no_version";
    if (!(version.name ? matchesNamed : matches)(tag)) return "outside_pattern";
    return isPreRelease(version) && !release.prereleases ? "pre_release" : undefined;
  };
}

/** `backup-2024-01-15` and `before-merge-2` look like `build-42`, so only the pattern can say which are versions. */
export function needsNaming({ name, prefix, isDotted }: Version): boolean {
  return name !== "" && !isDotted && !/(@v?|==|[-/]v)$/.test(prefix);
}

/** Whether `release.tags` spells out the version's name, as `curl-*` does and `*` does not. */
export function namesInPattern({ release }: ReleaseConfig, { name }: Version): boolean {
  return release.tags.split(/[{},|()]/).some((choice) => {
    const [literal = ""] = choice.split(/[*?[]/);
    // `deploy-*` also names `deploy-eu-42`.
    return literal.includes(name) || (/\w[-_]$/.test(literal) && name.startsWith(literal));
  });
}
