import { codeOf } from "../../../core/errors.ts";
import type { Tracker } from "../../../core/ports/tracker.ts";
import type { TrackerCommand } from "../../../core/records/tracker-command.ts";
import { earlierBy } from "../../../core/time/period.ts";
import { keepComment } from "../../../domain/outward/kept-comments.ts";
import type { Project } from "../../../domain/project.ts";
import { markDone, markLocked } from "../../../store/tracker-commands.ts";

/** Allows for the forge's clock being ahead of the store's. */
const RESTORE_MARGIN_MS = 300_000;

const answerKey = ({ comment_id }: TrackerCommand): string => `answer-${comment_id}`;

/** Gives a command that ran its answer, or else a thumbs-up. */
export async function acknowledge(context: Project, tracker: Tracker, command: TrackerCommand): Promise<void> {
  const { number, comment_id, answer } = command;
  try {
    if (answer === null) await tracker.react(Number(comment_id));
    else await keepComment(context, tracker, { number, key: answerKey(command), body: answer });
  } catch (error) {
    if (codeOf(error) === "issue_locked") return context.store.transaction((tx) => markLocked(tx, command));
    if (codeOf(error) !== "issue_gone") throw error;
  }
  await context.store.transaction((tx) => markDone(tx, command));
}

/** A restored store may not know of a command that ran after its backup, but the forge shows the reaction or answer. */
export async function ranBeforeRestore(
  { store }: Project,
  tracker: Tracker,
  command: TrackerCommand,
): Promise<boolean> {
  const restore = await store.db
    .selectFrom("restores")
    .select("restore_id")
    .where("restored_at", ">=", earlierBy(command.written_at, RESTORE_MARGIN_MS))
    .executeTakeFirst();
  if (!restore) return false;
  if (await tracker.hasReacted(Number(command.comment_id))) return true;
  return (await tracker.findComment(command.number, answerKey(command))) !== undefined;
}
