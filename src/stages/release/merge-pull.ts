import type { Forge } from "../../core/ports/forge.ts";
import type { PullRequest } from "../../core/records/pull-request.ts";
import type { Task } from "../../core/records/task.ts";
import type { Leased } from "../../domain/step.ts";
import type { Need } from "../../domain/tasks/step.ts";
import { refuseIfPaused } from "../../store/pauses.ts";
import { pullRequestOf, updatePullRequest } from "../../store/pull-requests.ts";
import { type Ending, lookAtPull } from "./pull-request.ts";
import { mergeMessage } from "./pull-text.ts";

/** Not merged, and not sent back either. */
export type Delay = { heldUp: string } | { queued: string };

/** What a published head waits for on the forge, as it was last seen. */
export function waitOnForge({ task_id, url, objection, queued, published }: PullRequest): Need {
  if (objection) return { on: "the forge", why: `${url}: ${objection}`, command: "hearsay run --watch" };
  if (queued !== published) return undefined;
  const why = `${url} is queued, and not yet merged; if the queue drops it, ask again`;
  return { on: "the merge queue", why, command: `hearsay task merge ${task_id}` };
}

/** Why `head` cannot be merged now, by the last look at its pull request. */
export async function heldUp({ store }: Leased, { task_id }: Task, head: string): Promise<Delay | undefined> {
  const record = await pullRequestOf(store.db, task_id);
  if (record?.published !== head) return { heldUp: `${task_id} is not published; \`hearsay task publish\` does that.` };
  return record.objection ? { heldUp: `${record.url} was not merged: ${record.objection}.` } : undefined;
}

export async function mergePull(context: Leased, forge: Forge, task: Task, head: string): Promise<Ending | Delay> {
  // The trial merge may have taken long enough for a review or a push to arrive.
  const seen = await lookAtPull(context, forge, task);
  if (seen && !("open" in seen)) return seen;
  const delay = await heldUp(context, task, head);
  if (delay || !seen) return delay ?? { heldUp: `${task.task_id} has no pull request.` };

  const { url } = seen.open;
  await context.store.transaction((tx) => refuseIfPaused(tx, "merging"));
  const answer = await forge.mergePull({ ...seen.open, head }, mergeMessage(task));
  const after = await lookAtPull(context, forge, task);
  if (after && !("open" in after)) return after;
  const changes = answer.accepted ? { queued: head } : { objection: `the forge refused: ${answer.reason}` };
  await context.store.transaction((tx) => updatePullRequest(tx, task.task_id, changes));
  return answer.accepted
    ? { queued: `${url} is queued, and not yet merged` }
    : { heldUp: `${url} was not merged: ${answer.reason}` };
}
