import type { Pull } from "../../../core/ports/forge.ts";
import type { Judged, PullRequest } from "../../../core/records/pull-request.ts";
import type { Attempt, Task } from "../../../core/records/task.ts";
import type { ProjectForge } from "../../../domain/outward/forge.ts";
import { findWriter, openTracker } from "../../../domain/outward/tracker.ts";
import type { Leased } from "../../../domain/step.ts";
import type { ProvenAttempt } from "../../../domain/tasks/patch.ts";

/** One look at a pull request that is the review. */
export interface Reading {
  context: Leased;
  forge: ProjectForge;
  task: Task;
  pull: Pull;
  /** As it was before this look. */
  record: PullRequest;
  attempts: Attempt[];
  /** The attempt whose head the pull request shows. A later one may be under way. */
  shown: ProvenAttempt;
  /** `record.judged`, and what this look adds to it. */
  judged: Record<string, Judged>;
}

/** Asks the forge, so callers remember the answer. */
export async function mayWrite({ context, forge }: Reading, login: string): Promise<boolean> {
  const tracker = openTracker(context, { source: forge.kind, scope: forge.repo }, "publish");
  return tracker !== undefined && (await findWriter(context, tracker, login)) !== undefined;
}

export function actorId({ forge }: Reading, login: string): string {
  return `${forge.kind}:${login}`.toLowerCase();
}
