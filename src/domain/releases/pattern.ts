import { listVersionTags, type VersionTag } from "../../adapters/forges/git/tags.ts";
import type { Config } from "../../core/config/config.ts";
import { groupBy } from "../../core/lists.ts";
import { isPreRelease, namesPackage } from "../../core/parse/versions.ts";
import { needsNaming } from "../../core/releases.ts";
import type { Git } from "../../system/git/git.ts";
import { findFolder, ROOT, readLayout } from "./packages.ts";
import { hasJoinedRoot, isRetired, RECENT, YEAR } from "./series.ts";

/** A value for `release.tags`, and the newest tag of each kind that it was read from. */
export interface TagPattern {
  pattern: string;
  examples: string[];
}

/** Reads how the project tags its releases at present. Undefined if no tag is a version. */
export async function detectPattern(git: Git, config: Config, commit: string): Promise<TagPattern | undefined> {
  const all = await listVersionTags(git, config);
  if (all.length === 0) return undefined;
  const layout = await readLayout(git, commit);
  const names = [...new Set(all.map(({ version }) => version.name))];
  const folders = new Map(names.map((name) => [name, name ? findFolder(layout, name) : ROOT]));
  const byFolder = groupBy(all, ({ version }) => (needsNaming(version) ? undefined : folders.get(version.name)));
  const [root = [], unknown = []] = [byFolder.get(ROOT), byFolder.get(undefined)];
  const found = [...byFolder].flatMap(([folder, tags]) =>
    folder === undefined || folder === ROOT || hasJoinedRoot(layout, folder, tags, root) ? [] : [tags],
  );
  const packages = found.length > 0 || root.length > 0 ? found : guessPackages(unknown);

  const ofPackages = packages.flatMap(currentSpellings).sort(byTime);
  // Beside packages, an unknown name is one that was removed. Without them it may be the product's: `curl-8_5_0`.
  const whole = currentSpellings(packages.length > 0 ? root : productTags(root, unknown));
  const ofRoot = isRetired(layout, root, packages.flat()) ? [] : whole;
  const globs = new Map([
    ...ofRoot.map(({ tag, version }) => [globOf(version.prefix), tag] as const),
    ...ofPackages.map(({ tag, version }) => [packageGlob(version.prefix, version.name), tag] as const),
  ]);
  const choices = [...globs.keys()];
  return { pattern: choices.length > 1 ? `{${choices.join(",")}}` : choices.join(""), examples: [...globs.values()] };
}

/** `a@1.0.0` beside `b@2.0.0` are packages' tags, even if no folder answers to those names. */
function guessPackages(unknown: VersionTag[]): VersionTag[][] {
  const byName = groupBy(unknown, ({ version }) => (namesPackage(version) ? version.name : null));
  return byName.size > 1 ? [...byName.values()] : [];
}

/** One tag of an unknown name is a stray, as are `deploy-42` and `backup-2024-01-15`, unless little else is tagged. */
function productTags(root: VersionTag[], unknown: VersionTag[]): VersionTag[] {
  const byName = groupBy(unknown, ({ version }) => (version.isDotted ? version.name : null));
  const likely = [...root, ...[...byName.values()].filter((tags) => tags.length > 1).flat()].sort(byTime);
  const since = unknown.filter(({ time }) => time > (likely.at(-1)?.time ?? 0) + YEAR);
  if (likely.length === 0) return byName.size > 0 ? [...byName.values()].flat().sort(byTime) : unknown;
  return since.length >= RECENT ? since : likely;
}

/** The newest tag in the commonest recent spelling, and the newest of all if the project may just have changed it. */
function currentSpellings(tags: VersionTag[]): VersionTag[] {
  const finals = tags.filter(({ version }) => !isPreRelease(version));
  const dotted = finals.filter(({ version }) => version.isDotted);
  const newestTime = tags.at(-1)?.time ?? 0;
  // A floating `v4` or a stray `2024-01-15` says less than `4.1.2` does.
  const telling = [dotted, finals].find((some) => some.some(({ time }) => time > newestTime - YEAR)) ?? tags;
  const recent = telling.slice(-RECENT).reverse();
  const spellings = [...groupBy(recent, ({ version }) => version.prefix).values()];
  const [newest] = recent;
  const [commonest] = spellings.toSorted((a, b) => b.length - a.length)[0] ?? [];
  const hasChanged = (spellings[0]?.length ?? 0) > 1 && recent[1]?.version.prefix === newest?.version.prefix;
  return [...new Set(hasChanged ? [newest] : [commonest, newest])].filter((tag) => tag !== undefined);
}

/** `*` alone would take in too much after an empty or short prefix: `[0-9]*`, `go[0-9]*`, but `v*` and `app@*`. */
function globOf(prefix: string): string {
  const escaped = prefix.replace(/[{}(),|!+]/g, "\\$&");
  return /(^|[^a-z\d])v$|[@=]$/i.test(prefix) ? `${escaped}*` : `${escaped}[0-9]*`;
}

/** One glob for all packages, so that a new one needs no change to the config. */
function packageGlob(prefix: string, name: string): string {
  const joint = prefix.slice(prefix.lastIndexOf(name) + name.length);
  return joint ? `*${globOf(joint)}` : globOf(prefix);
}

function byTime(a: VersionTag, b: VersionTag): number {
  return a.time - b.time;
}
