import type { Config } from "../../../core/config/config.ts";
import { groupBy } from "../../../core/lists.ts";
import { compareVersions, isPreRelease, parseTag, type Version } from "../../../core/parse/versions.ts";
import { releaseJudge } from "../../../core/releases.ts";
import type { Git } from "../../../system/git/git.ts";
import { tagRef } from "./refs.ts";

export interface VersionTag {
  tag: string;
  version: Version;
  commit: string;
  /** The commit's time in seconds. The tag's own would put an old release last once someone signs it anew. */
  time: number;
}

const FORMAT = "%(refname) %(objectname) %(creatordate:unix) %(*objectname) %(*committerdate:unix)";

/** The tags that are versions, releases or not, oldest first. `filter` holds options of `git for-each-ref`. */
export async function listVersionTags(git: Git, config: Config, filter: string[] = []): Promise<VersionTag[]> {
  const prefix = tagRef(config);
  const lines = (await git.ask(["for-each-ref", `--format=${FORMAT}`, ...filter, prefix])) ?? "";
  const tags = lines.split("\n").flatMap((line) => {
    const [ref = "", object = "", created, peeled, committed] = line.split(" ");
    const tag = ref.slice(prefix.length);
    const version = parseTag(tag);
    return version ? [{ tag, version, commit: peeled || object, time: Number(committed || created) }] : [];
  });
  return tags.sort((a, b) => a.time - b.time || compareVersions(a.version, b.version));
}

/** The releases, oldest first, each under its most exact name. */
export async function listReleases(git: Git, config: Config, filter: string[] = []): Promise<VersionTag[]> {
  const judge = releaseJudge(config);
  const tags = await listVersionTags(git, config, filter);
  const releases = tags.filter(({ tag }) => !judge(tag));
  const all = filter.length > 0 && releases.some(isShort) ? await listVersionTags(git, config) : tags;
  const byName = groupBy(all, ({ tag, version }) => (judge(tag) === "outside_pattern" ? null : version.name));
  const byCommit = groupBy(releases, ({ commit, version }) => `${commit} ${version.name}`);
  const exact: VersionTag[] = [];
  for (const release of releases) {
    const twins = byCommit.get(`${release.commit} ${release.version.name}`) ?? [];
    if (twins.some((twin) => isMoreExact(twin.version, release.version))) continue;
    if (!(await isFloating(git, release, byName.get(release.version.name) ?? []))) exact.push(release);
  }
  return exact;
}

/** Of two tags on one commit, `v2.0.0` says more than `v2.0` or `v2.0.0-rc.3`. */
function isMoreExact(a: Version, b: Version): boolean {
  return isPreRelease(a) === isPreRelease(b) ? refines(a, b) : isPreRelease(b);
}

/**
 * `v4` and `v4.1` float if they come with or after a `v4.1.2`: they are moved to each new release. A `v4.1` that came
 * before `v4.1.1` is a release of its own.
 */
async function isFloating(git: Git, short: VersionTag, others: VersionTag[]): Promise<boolean> {
  if (!isShort(short) || short.version.counters.length > 0) return false;
  for (const { version, commit, time } of others.toReversed()) {
    // `v4.1` may well follow `v4.1.0-rc.1`, but nobody calls the release after that candidate `v4`.
    if (!refines(version, short.version) || (isPreRelease(version) && short.version.numbers.length > 1)) continue;
    if (time <= short.time && (await git.isAncestor(commit, short.commit))) return true;
  }
  return false;
}

function isShort({ version }: VersionTag): boolean {
  return version.numbers.length < 3;
}

function refines(long: Version, short: Version): boolean {
  return long.numbers.length > short.numbers.length && short.numbers.every((part, at) => part === long.numbers[at]);
}
