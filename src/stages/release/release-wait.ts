import { gitRemoteName, isMirrored, targetRef } from "../../adapters/forges/git/refs.ts";
import { listVersionTags } from "../../adapters/forges/git/tags.ts";
import type { Task } from "../../core/records/task.ts";
import type { Wait } from "../../core/records/wait.ts";
import { releaseJudge } from "../../core/releases.ts";
import { listOf, oneLine } from "../../core/text.ts";
import type { Project } from "../../domain/project.ts";
import { type Awaited, tagsOf } from "../../domain/releases/awaited.ts";
import { ROOT } from "../../domain/releases/packages.ts";
import { provenAttempt } from "../../domain/tasks/patch.ts";

const MOST_NAMED = 3;
/** A prefix may come from a manifest, which a patch can change, and people paste the command into a shell. */
const PLAIN_PREFIX = /^[\w@][\w@./=+-]*$/;

/** Says which tag a merged fix waits for. `missing` is empty in a repository that is released as a whole. */
export async function waitForRelease(project: Project, task: Task, missing: Awaited[]): Promise<Omit<Wait, "kind">> {
  const { config, store } = project;
  const { task_id } = task;
  const isUnproven = (await provenAttempt(store.db, task)).status !== "proven";
  const merged = `it is merged${isUnproven ? " but not proven" : ""}`;
  const [first] = missing[0] ?? [];
  if (first && !first.isCounted) {
    const leftOut = `release.tags (${config.release.tags}) leaves out ${globs([first])}, the tags of what it changes`;
    const why = `${merged}, but ${leftOut}. Widen that, or name the release that has it`;
    return { on: "an owner", why, operation: "task release", input: { task_id, tag: null } };
  }
  const wanted = missing.length > 0 ? abridge(missing.map(globs)) : config.release.tags;
  const place = isMirrored(config)
    ? { ref: targetRef(config), remote: gitRemoteName(config) ?? "origin" }
    : { ref: config.project.target, remote: null };
  const hasPrefix = first && (first.folder !== ROOT || first.prefix.length > 1) && PLAIN_PREFIX.test(first.prefix);
  return {
    on: "a release",
    why: `${merged}, and no ${wanted} tag has it yet${await explainNearMiss(project, task, missing)}`,
    operation: null,
    input: hasPrefix ? { ...place, prefix: first.prefix } : place,
  };
}

function globs(awaited: Awaited): string {
  return abridge(awaited.map(({ prefix }) => `${oneLine(prefix, 80) || "[0-9]"}*`));
}

function abridge(items: string[]): string {
  return listOf(items.length > MOST_NAMED ? [...items.slice(0, MOST_NAMED - 1), "other package's"] : items, "or");
}

/** Someone who has just tagged the fix needs to hear why that tag was passed over. */
async function explainNearMiss({ git, config }: Project, { landed }: Task, missing: Awaited[]): Promise<string> {
  const judge = releaseJudge(config);
  const all = (await listVersionTags(git, config, [`--contains=${landed}`])).map(({ tag }) => tag);
  const tag = (missing.length > 0 ? tagsOf(missing.flat(), all) : all).findLast((each) => judge(each));
  if (!tag) return "";
  return judge(tag) === "pre_release"
    ? ` (${tag} is a pre-release, and release.prereleases is off)`
    : ` (${tag} does not match release.tags)`;
}
