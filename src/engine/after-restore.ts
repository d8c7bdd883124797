import type { Delivery, ReplyChannel } from "../core/ports/channel.ts";
import type { OutboxItem } from "../core/records/outbox.ts";
import type { Signal } from "../core/records/signal.ts";
import type { Project } from "../domain/project.ts";
import { getTask } from "../store/tasks.ts";

/**
 * A restored store drafts again what was drafted, and perhaps sent, after its backup. For the first try of such a
 * draft, this gives what to record in place of sending it.
 */
export async function checkAfterRestore(
  project: Project,
  channel: ReplyChannel,
  item: OutboxItem,
  recipient: Signal,
): Promise<Delivery | undefined> {
  const { store, signal } = project;
  const restore = await store.db
    .selectFrom("restores")
    .selectAll()
    .where("restored_at", "<=", item.created_at)
    .where("restored_at", ">=", recipient.created_at)
    .orderBy("restored_at", "desc")
    .executeTakeFirst();
  if (!restore) return undefined;
  const task = item.task_id === null ? undefined : await getTask(store.db, item.task_id);
  // Only a task from the backup gives its replies the markers that they had before.
  const hasSameMarker = task !== undefined && task.created_at <= restore.restored_at;
  if (task && !hasSameMarker && !(await landedBefore(project, task.landed, restore.restored_at))) return undefined;
  const found = await channel.find?.(item, recipient, signal);
  if (found?.outcome === "sent") return found;
  if (found?.outcome === "not_sent" && hasSameMarker) return undefined;
  const reason = `The store was restored from a backup of ${restore.taken_at}, and it may have been sent since then.`;
  return { outcome: "unknown", reason };
}

/** A fix made after the restore is news to everyone. */
async function landedBefore({ git }: Project, landed: string | null, time: string): Promise<boolean> {
  if (!landed || !(await git.findCommit(landed))) return true;
  return (
    Number(await git.run(["show", "--no-patch", "--no-show-signature", "--format=%ct", landed])) * 1000 <=
    Date.parse(time)
  );
}
