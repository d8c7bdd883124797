import type { VersionTag } from "../../adapters/forges/git/tags.ts";
import type { Config } from "../../core/config/config.ts";
import { groupBy } from "../../core/lists.ts";
import { compareVersions, namesPackage, parseTag } from "../../core/parse/versions.ts";
import { namesInPattern, releaseJudge } from "../../core/releases.ts";
import { findFolder, type Layout, ROOT } from "./packages.ts";

export const YEAR: number = 365 * 24 * 60 * 60;
/** How many of the newest tags decide how a project spells them now. */
export const RECENT = 5;

/** The tags of one package, or of the whole repository, oldest first. Pre-releases are among them. */
export interface Series {
  folder: string;
  /** What comes before the version in its next tag: `v`, `@acme/core@`. */
  prefix: string;
  tags: VersionTag[];
  /** Whether `release.tags` takes in its tags. */
  isCounted: boolean;
  /** Set on the root's series once only packages are tagged. */
  isRetired?: boolean;
}

/** Whether `release.tags` takes in a tag, be it a pre-release or not. */
export function patternTest(config: Config): (tag: string) => boolean {
  const judge = releaseJudge({ release: { ...config.release, prereleases: true } });
  return (tag) => judge(tag) === undefined;
}

/** Each folder's series. Tags that name nothing here, such as a removed package's, are in none. */
export function sortIntoSeries(config: Config, layout: Layout, all: VersionTag[]): Map<string, Series> {
  const judge = releaseJudge(config);
  // A deployment's `web-42` does not show that `web` has releases of its own.
  const tags = all.filter(({ tag }) => judge(tag) !== "no_version");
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
  const ofPackages = [...series.values()].flatMap((each) => (each.folder !== ROOT && each.isCounted ? each.tags : []));
  const root = series.get(ROOT);
  if (root) root.isRetired = isRetired(layout, root.tags, ofPackages);
  return series;
}

/** A package once had tags of its own, but now comes out under those of the whole repository. */
export function hasJoinedRoot({ packages }: Layout, folder: string, own: VersionTag[], root: VersionTag[]): boolean {
  const here = packages.filter((each) => each.folder === folder);
  const present = parseTag(here.find(({ version }) => version)?.version ?? "");
  if (!present) return !here.some(({ isGoModule }) => isGoModule) && continuesNumbering(own, root);
  if (own.some(({ version }) => compareVersions(version, present) >= 0)) return false;
  return root.some(({ version, time }) => version.text === present.text && time >= (own.at(-1)?.time ?? 0));
}

/** `foo-1.0`, `v1.1` and `v1.2` are one series in two spellings, even if there is a folder `foo`. */
function continuesNumbering(own: VersionTag[], root: VersionTag[]): boolean {
  const last = own.at(-1);
  if (!last || namesPackage(last.version)) return false;
  const higher = root.filter(({ version }) => compareVersions(version, last.version) >= 0);
  return higher.length > 1 && higher.every(({ time }) => time > last.time);
}

/** A workspace that is no package itself has given up its own tags if only its packages have been tagged since. */
export function isRetired({ packages }: Layout, root: VersionTag[], ofPackages: VersionTag[]): boolean {
  if (packages.some(({ folder, name, isPrivate }) => folder === ROOT && name && !isPrivate)) return false;
  const last = root.at(-1)?.time ?? 0;
  const since = ofPackages.filter(({ time }) => time > last);
  return since.some(({ time }) => time > last + YEAR) || (since.length >= RECENT && since.length === ofPackages.length);
}
