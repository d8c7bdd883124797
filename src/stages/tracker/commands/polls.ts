import type { Tracker } from "../../../core/ports/tracker.ts";
import { earlierBy } from "../../../core/time/period.ts";
import { waitAtDoor } from "../../../domain/outward/door.ts";
import { openCommentTrackers } from "../../../domain/outward/tracker.ts";
import type { Project } from "../../../domain/project.ts";
import type { StepFailure } from "../../../store/schema.ts";
import { listFailures } from "../../../store/step-failures.ts";
import { listUnreadCloses } from "../../../store/tracker-closes.ts";

// The steps that read commands and closes exist only within a run, so no agenda shows their failures.

export const COMMANDS_STEP = "commands";
export const CLOSES_STEP = "closes";
/** With a signal's id after it, the subject of reading why that issue was closed. */
export const CLOSE_PREFIX = "close:";
const LASTING_MS = 10 * 60 * 1000;

export function commandsSubject({ source, scope }: Tracker): string {
  return `commands:${source}:${scope}`;
}

/** The failures of those two steps, without any whose repository or close is no longer read. */
export async function listFailedPolls(project: Project): Promise<StepFailure[]> {
  const { db } = project.store;
  const failures = (await listFailures(db)).filter(({ step }) => step === COMMANDS_STEP || step === CLOSES_STEP);
  if (failures.length === 0 || (await waitAtDoor(project, "track", { off: true }))) return [];
  const subjects = [
    ...openCommentTrackers(project).map(commandsSubject),
    ...(await listUnreadCloses(db)).map(({ signal_id }) => CLOSE_PREFIX + signal_id),
  ];
  return failures.filter(({ subject }) => subjects.includes(subject));
}

/** Those that need a person: they are parked, or have failed for ten minutes. */
export async function listStuckPolls(project: Project): Promise<StepFailure[]> {
  const since = earlierBy(project.store.now(), LASTING_MS);
  return (await listFailedPolls(project)).filter(({ retry_at }) => retry_at === null || retry_at <= since);
}
