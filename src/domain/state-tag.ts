import { invalid, refused } from "../core/errors.ts";

/** The records that an act can be tied to, each with its error code and the command that shows it. */
const KINDS = {
  problem: { code: "changed_meanwhile", show: "cluster show" },
  task: { code: "head_changed", show: "task show" },
  reply: { code: "reply_changed", show: "outbox show" },
  case: { code: "case_changed", show: "case show" },
  baseline: { code: "run_changed", show: "baseline list" },
} as const;

/** One state tag, or one for each record of an act on several. */
export type Seen = string | readonly string[] | undefined;

interface Version {
  id: string;
  /** Changes whenever the record does. It holds no `@`. */
  version: string;
}

interface Current extends Version {
  kind: keyof typeof KINDS;
  /** The ids of records that were merged into this one. A tag of one of those is out of date, not a mistake. */
  formerIds?: readonly string[];
  /** A sentence on what has happened since the version that the caller saw. */
  describeChange(seen: Version): string | Promise<string>;
}

/** Names one version of a record, such as `c-4k9x@3`. Results carry it as `state_tag`, and acts take it as `seen`. */
export function stateTag(id: string, version: string): string {
  return `${id}@${version}`;
}

/**
 * Refuses if the record has changed since the caller looked. A caller who does not say what they saw is let through.
 * `seenVersion` is for the fields that give the version without a tag, such as a task's `head`.
 */
export async function requireAsSeen(current: Current, seen: Seen, seenVersion?: string): Promise<void> {
  const { kind, id, version, formerIds = [] } = current;
  const { code, show } = KINDS[kind];
  async function refuse(saw: Version): Promise<never> {
    const command = `hearsay ${show} ${id}${kind === "task" ? " --diff" : ""}`;
    const hint = `Nothing was changed. Read it again with \`${command}\`, then decide.`;
    throw refused(code, await current.describeChange(saw), hint);
  }
  if (seenVersion !== undefined && seenVersion !== version) await refuse({ id, version: seenVersion });

  const tags = [seen ?? []].flat();
  if (tags.length === 0 || tags.includes(stateTag(id, version))) return;
  for (const known of [id, ...formerIds]) {
    const tag = tags.find((each) => each.startsWith(`${known}@`));
    if (tag) await refuse({ id: known, version: tag.slice(known.length + 1) });
  }
  throw invalid(
    "invalid_input",
    `seen: no state tag is that of ${id}.`,
    `Give the state_tag from \`hearsay ${show} ${id} --json\`.`,
    { field: "seen" },
  );
}
