import type { CommandKey, TrackerCommand } from "../core/records/tracker-command.ts";
import { rowsWhere } from "./rows.ts";
import type { Db } from "./schema.ts";
import type { Scope } from "./signals/read.ts";
import { approveUpdate } from "./tracker-queue.ts";
import { insertIfNew, updateRows, upsert } from "./writing.ts";

const NO_WORDS = { author: "", text: "" };

function keyOf({ source, source_scope, comment_id }: CommandKey): CommandKey {
  return { source, source_scope, comment_id };
}

/** A comment that is on record stays as it was first read. */
export async function addCommand(tx: Db, command: TrackerCommand): Promise<void> {
  await insertIfNew(tx, "tracker_commands", command);
}

export function getCommand(db: Db, command: CommandKey): Promise<TrackerCommand> {
  return rowsWhere(db, "tracker_commands", keyOf(command)).selectAll().executeTakeFirstOrThrow();
}

/** The repository's commands in these stages, in the order in which they were written. */
export async function listCommands(db: Db, scope: Scope, stages: TrackerCommand["stage"][]): Promise<TrackerCommand[]> {
  const commands = await rowsWhere(db, "tracker_commands", scope).selectAll().where("stage", "in", stages).execute();
  return commands.sort((a, b) => Number(a.comment_id) - Number(b.comment_id));
}

export async function saveTries(tx: Db, command: CommandKey, tries: number): Promise<void> {
  await updateRows(tx, "tracker_commands", keyOf(command), { tries });
}

/** Records the outcome of a command, unless it has one. */
export async function markRan(tx: Db, command: TrackerCommand, answer: string | null): Promise<void> {
  if ((await getCommand(tx, command)).stage !== "waiting") return;
  await updateRows(tx, "tracker_commands", keyOf(command), { ...NO_WORDS, stage: "ran", answer });
  if (answer === null) await approveUpdate(tx, command);
}

export async function markLocked(tx: Db, command: CommandKey): Promise<void> {
  await updateRows(tx, "tracker_commands", keyOf(command), { stage: "locked" });
}

export async function markDone(tx: Db, command: CommandKey): Promise<void> {
  await updateRows(tx, "tracker_commands", keyOf(command), { ...NO_WORDS, stage: "done", answer: null });
}

export function listCommandsThatRan(db: Db): Promise<TrackerCommand[]> {
  return db.selectFrom("tracker_commands").selectAll().where("stage", "<>", "waiting").execute();
}

/** After a restore, so that none of them runs again. */
export async function keepCommands(tx: Db, commands: readonly TrackerCommand[]): Promise<void> {
  for (const command of commands)
    await upsert(tx, "tracker_commands", ["source", "source_scope", "comment_id"], command);
}
