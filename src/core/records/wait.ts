import type { NeedKind } from "../wording/needs.ts";

/** A job for a person, or one of four waits that are nobody's job. */
export type WaitKind = NeedKind | "source" | "forge" | "pause" | "worker";

export type WaitOperation =
  | `task ${"show" | "start" | "claim" | "publish" | "merge" | "link" | "release" | "rollback" | "cancel"}`
  | `outbox ${"show" | "approve" | "mark-sent" | "cancel"}`
  | `cluster ${"show" | "reopen"}`
  | `lesson ${"proposals" | "review"}`
  | `contribution ${"show" | "prove"}`
  | "proposal show"
  | "signal list"
  | "inbox"
  | "doctor"
  | "resume"
  | "run";

/** Why work cannot go on by itself. Code branches on `kind` and `operation`; `on` and `why` are only for reading. */
export interface Wait {
  kind: WaitKind;
  /** Who or what it waits for, such as "an owner". */
  on: string;
  why: string;
  /**
   * What a person would do next. Null for a release, which is tagged in git: `input` then has `ref` and `remote`, and
   * for a package the `prefix` of its tags.
   */
  operation: WaitOperation | null;
  /** The operation's input. A null value is one that the person has to give. */
  input: Record<string, string | string[] | number | true | null>;
  /** What a wait of the kind `forge` needs a person to do there, if it does not pass by itself. It brings a notice. */
  need?: NeedKind;
  /** Changes when it waits anew, so that a notice is sent again. A task's moves and heads count without it. */
  version?: string;
}

/** The next step as a shell command, such as `hearsay task show t-4k9x --diff`. */
export function formatCommand({ operation, input }: Pick<Wait, "operation" | "input">): string {
  if (operation === null) {
    const tag = `${input.prefix ?? ""}<version>`;
    return `git tag ${tag} ${input.ref}${input.remote ? ` && git push ${input.remote} ${tag}` : ""}`;
  }
  const words = Object.entries(input).flatMap(([field, value]) => {
    if (/(^|_)ids?$/.test(field)) return [value].flat().map(String);
    if (value === true) return `--${field}`;
    const text = String(value ?? "...");
    return `--${field} ${/^\w+$/.test(text) ? text : `"${text}"`}`;
  });
  return ["hearsay", operation, ...words].join(" ");
}
