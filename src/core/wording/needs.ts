import type { Wait } from "../records/wait.ts";
import type { Permission } from "../roles.ts";
import { count } from "../text.ts";

interface NeedRule {
  /** It is only put to those who can act on it. */
  permission: Permission;
  noun: string;
  /** What follows the noun: "2 patches to review". */
  rest: string;
  plural?: string;
  command: string;
}

/** Everything that can wait for a person, the most pressing first. */
export const NEEDS = {
  held: { permission: "reply", noun: "held send", rest: "to check", command: "outbox list --open" },
  blocked: { permission: "waive", noun: "blocked task", rest: "to look at", command: "status" },
  review: { permission: "review", noun: "patch", plural: "patches", rest: "to review", command: "task list" },
  merge: { permission: "release", noun: "approved fix", plural: "approved fixes", rest: "to merge", command: "status" },
  start: { permission: "decide", noun: "task", rest: "to start", command: "status" },
  work: { permission: "work", noun: "task", rest: "to work on", command: "task list" },
  release: { permission: "release", noun: "merged fix", plural: "merged fixes", rest: "to release", command: "status" },
  reply: { permission: "reply", noun: "reply", plural: "replies", rest: "to send", command: "outbox list" },
  tracker: { permission: "reply", noun: "issue update", rest: "to approve", command: "outbox list --open" },
  proposal: { permission: "decide", noun: "proposed decision", rest: "to read", command: "proposal list" },
  decide: { permission: "decide", noun: "problem", rest: "to decide on", command: "inbox" },
  follow_up: { permission: "decide", noun: "matter", rest: "to follow up", command: "status" },
  screen: { permission: "decide", noun: "uncertain post", rest: "to screen", command: "signal queue" },
  case: { permission: "admit", noun: "candidate case", rest: "to admit", command: "case list --status proposed" },
  baseline: { permission: "admit", noun: "changed baseline", rest: "to compare", command: "baseline list" },
  lesson: { permission: "apply_lessons", noun: "lesson diff", rest: "to read", command: "lesson proposals" },
} satisfies Record<string, NeedRule>;
export type NeedKind = keyof typeof NEEDS;

export interface Need {
  kind: NeedKind;
  count: number;
  /** The first few, where they are tasks or steps. */
  items: Array<{ subject: string; title: string; command: string } & Pick<Wait, "why" | "operation" | "input">>;
}

export function isNeed(kind: string): kind is NeedKind {
  return kind in NEEDS;
}

export function describeNeed({ kind, count: amount }: Pick<Need, "kind" | "count">): string {
  const { noun, plural, rest }: NeedRule = NEEDS[kind];
  return `${count(amount, noun, plural)} ${rest}`;
}
