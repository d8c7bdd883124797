import type { Tracker, TrackerComment } from "../../../core/ports/tracker.ts";
import type { Actor, Permission } from "../../../core/roles.ts";
import type { Project } from "../../../domain/project.ts";
import type { ParsedCommand } from "../../../stages/tracker/commands/parse.ts";
import type { Subject } from "../../../stages/tracker/commands/subject.ts";
import type { PerformAs } from "../perform.ts";

/** One `/hearsay NAME`. */
export interface Command {
  /** What may follow its name, such as `GATE REASON`. If empty, words are ignored; left out, they are a mistake. */
  takes?: string;
  /** Completes "It …" in the help. */
  does: string;
  /** A whole line that shows its use, for the answer to a mistake. */
  example?: string;
  permission: Permission;
  /** It throws a `Refusal` to say why it did nothing. After a crash it runs again, unless `finish` had committed. */
  run(call: Call): Promise<void>;
}

/** A command that someone who may write has given. */
export interface Call extends Omit<ParsedCommand, "name"> {
  project: Project;
  tracker: Tracker;
  actor: Actor;
  comment: Pick<TrackerComment, "number" | "isOnPull" | "url" | "created_at">;
  /** What the issue or pull request is about. The actor is cleared for it. */
  subject: Subject;
  /** An earlier try may have done part of it. */
  isRetry: boolean;
  /** For an operation that does no harm when it is repeated. */
  perform: PerformAs;
  /** For a last operation that commits in one transaction. That transaction also records that the command has run. */
  finish: PerformAs;
}
