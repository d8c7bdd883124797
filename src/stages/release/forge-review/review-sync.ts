import type { Pull } from "../../../core/ports/forge.ts";
import type { Judged, PullRequest } from "../../../core/records/pull-request.ts";
import type { Attempt, Task } from "../../../core/records/task.ts";
import type { ProjectForge } from "../../../domain/outward/forge.ts";
import { findWriter, openTracker } from "../../../domain/outward/tracker.ts";
import type { Leased } from "../../../domain/step.ts";
import type { ProvenAttempt } from "../../../domain/tasks/patch.ts";

/** What is needed to bring a pull request's reviews and checks into its task's records, once. */
export interface ReviewSync {
  context: Leased;
  forge: ProjectForge;
  task: Task;
  pull: Pull;
  /** As it was before this sync. */
  record: PullRequest;
  attempts: Attempt[];
  /** The attempt whose head the pull request shows. A later one may be under way. */
  published: ProvenAttempt;
  /** What became of each review and failed check: `record.judged`, and what this sync adds to it. */
  handled: Record<string, Judged>;
}

/** Asks the forge, so callers remember the answer. */
export async function mayWrite({ context, forge }: ReviewSync, login: string): Promise<boolean> {
  const tracker = openTracker(context, { source: forge.kind, scope: forge.repo }, "publish");
  return tracker !== undefined && (await findWriter(context, tracker, login)) !== undefined;
}
