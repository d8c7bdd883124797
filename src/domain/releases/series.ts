import type { VersionTag } from "../../adapters/forges/git/tags.ts";
import type { Config } from "../../core/config/config.ts";
import { groupBy } from "../../core/lists.ts";
import { compareVersions, parseTag } from "../../core/parse/versions.ts";
import { namesInPattern, releaseJudge } from "../../core/releases.ts";
import { findFolder, type Layout, ROOT } from "./packages.ts";

/** The tags of one package, or of the whole repository, oldest first. Pre-releases are among them. */
export interface Series {
  folder: string;
  /** What comes before the version in its next tag: `v`, `@acme/core@`. */
  prefix: string;
  tags: VersionTag[];
  /** Whether `release.tags` takes in its tags. */
  isCounted: boolean;
}

/** Whether `release.tags` takes in a tag, be it a pre-release or not. */
export function patternTest(config: Config): (tag: string) => boolean {
  const judge = releaseJudge({ release: { ...config.release, prereleases: true } });
  return (tag) => judge(tag) === undefined;
}

/** Each folder's series. Tags that name nothing here, such as a removed package's, are in none. */
export function sortIntoSeries(config: Config, layout: Layout, tags: VersionTag[]): Map<string, Series> {
  const matches = patternTest(config);
  const folders = new Map<string, string | undefined>([["", ROOT]]);
  for (const { version } of tags) {
    if (folders.has(version.name)) continue;
    // `curl-*` names the product, even if no manifest does.
    folders.set(version.name, findFolder(layout, version.name) ?? (namesInPattern(config, version) ? ROOT : undefined));
  }
  const isAnyKnown = tags.some(({ tag, version }) => folders.get(version.name) && matches(tag));
  const byFolder = groupBy(tags, ({ version }) => folders.get(version.name) ?? (isAnyKnown ? null : ROOT));
  const series = new Map<string, Series>();
  for (const [folder, own] of byFolder) {
    if (folder !== ROOT && hasJoinedRoot(layout, folder, own, byFolder.get(ROOT) ?? [])) continue;
    const counted = own.findLast(({ tag }) => matches(tag));
    const prefix = (counted ?? own.at(-1))?.version.prefix ?? "";
    series.set(folder, { folder, prefix, tags: own, isCounted: counted !== undefined });
  }
  return series;
}

/** A package once had tags of its own, but its present version came out under a later tag of the whole repository. */
export function hasJoinedRoot({ packages }: Layout, folder: string, own: VersionTag[], root: VersionTag[]): boolean {
  const present = parseTag(packages.find((each) => each.folder === folder && each.version)?.version ?? "");
  if (!present || own.some(({ version }) => compareVersions(version, present) >= 0)) return false;
  return root.some(({ version, time }) => version.text === present.text && time >= (own.at(-1)?.time ?? 0));
}
