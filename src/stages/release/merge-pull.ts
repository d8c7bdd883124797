import type { PullRequest } from "../../core/records/pull-request.ts";
import type { Task } from "../../core/records/task.ts";
import type { Wait } from "../../core/records/wait.ts";
import type { ProjectForge } from "../../domain/outward/forge.ts";
import type { Leased } from "../../domain/step.ts";
import { pullRequestOf, updatePullRequest } from "../../store/pull-requests.ts";
import { type Ending, syncPullRequest } from "./pull-request.ts";
import { mergeMessage } from "./pull-text.ts";

/** Not merged, and not sent back either. */
export type Delay = { heldUp: string } | { queued: string };

/** The objections that do not pass by themselves, as a check that is still running does. */
const NEEDS_PERSON =
  /requested changes$|\((failed|skipped|hidden from the token)\)|^(it no longer leads|the forge refused)/;

/** What a published head waits for on the forge, as it was last seen. */
export function findForgeWait({ task_id, url, objection, queued, published }: PullRequest): Wait | undefined {
  if (objection) {
    const need = NEEDS_PERSON.test(objection) ? "merge" : undefined;
    const why = `${url}: ${objection}`;
    return { kind: "forge", on: "the forge", why, need, operation: "run", input: { watch: true } };
  }
  if (queued !== published) return undefined;
  const why = `${url} is queued, and not yet merged; if the queue drops it, ask again`;
  return { kind: "forge", on: "the merge queue", why, operation: "task merge", input: { task_id } };
}

/** What the forge held against the merge when it was last read, such as a failed check. */
export function findObjection(pull: PullRequest | undefined): Delay | undefined {
  return pull?.objection ? { heldUp: `${pull.url} was not merged: ${pull.objection}.` } : undefined;
}

export async function mergePull(
  context: Leased,
  forge: ProjectForge,
  task: Task,
  head: string,
): Promise<Ending | Delay> {
  // The trial merge may have taken long enough for a review or a push to arrive.
  const seen = await syncPullRequest(context, forge, task);
  if (seen && !("open" in seen)) return seen;
  const delay = findObjection(await pullRequestOf(context.store.db, task.task_id));
  if (delay || !seen) return delay ?? { heldUp: `${task.task_id} has no pull request.` };

  const { url } = seen.open;
  const answer = await forge.mergePull({ ...seen.open, head }, await mergeMessage(context, task, seen.open));
  const after = await syncPullRequest(context, forge, task);
  if (after && !("open" in after)) return after;
  const changes = answer.accepted ? { queued: head } : { objection: `the forge refused: ${answer.reason}` };
  await context.store.transaction((tx) => updatePullRequest(tx, task.task_id, changes));
  return answer.accepted
    ? { queued: `${url} is queued, and not yet merged` }
    : { heldUp: `${url} was not merged: ${answer.reason}` };
}
