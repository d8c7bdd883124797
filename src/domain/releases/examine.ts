import { targetRef } from "../../adapters/forges/git/refs.ts";
import { listReleases, listVersionTags } from "../../adapters/forges/git/tags.ts";
import type { Config } from "../../core/config/config.ts";
import { type Diagnosis, note, ok } from "../../core/records/diagnosis.ts";
import { count, listOf } from "../../core/text.ts";
import type { Git } from "../../system/git/git.ts";
import { detectPattern } from "./pattern.ts";
import { patternTest } from "./series.ts";

const TOPIC = "releases";

/** Whether `release.tags` finds the project's releases. `head` is the target's commit. */
export async function examineReleases(git: Git, given: Config, head: string): Promise<Diagnosis> {
  // Until a forge's tags have been fetched, the clone's own are the best guide.
  const config: Config = (await git.findCommit(targetRef(given))) ? given : { ...given, forge: { kind: "git" } };
  const setting = `release.tags (${config.release.tags})`;
  const matches = patternTest(config);
  const releases = await listReleases(git, config);
  const detected = await detectPattern(git, config, head);
  const missed = detected?.examples.filter((tag) => !matches(tag)) ?? [];
  const cure = `Set release.tags to "${detected?.pattern}" in hearsay.yaml.`;
  const newest = releases.at(-1)?.tag;
  if (newest) {
    const found = `${setting} matches ${count(releases.length, "release")}`;
    return missed.length > 0
      ? note(TOPIC, `${found}, but not ${listOf(missed, "or")}.`, `If such tags are releases too: ${cure}`)
      : ok(TOPIC, `${found}; the newest is ${newest}.`);
  }
  const none = `${setting} matches no release, so no fix can be announced`;
  if (missed.length > 0) return note(TOPIC, `${none}. The tags here look like ${listOf(missed)}.`, cure);
  const preRelease = (await listVersionTags(git, config)).findLast(({ tag }) => matches(tag));
  if (preRelease) {
    const allow = "Tag a final version, or set release.prereleases to true in hearsay.yaml.";
    return note(TOPIC, `${none}. It matches only pre-releases, such as ${preRelease.tag}.`, allow);
  }
  return note(TOPIC, `${none} yet.`, "Tag each release with its version. In a shallow clone, run `git fetch --tags`.");
}
