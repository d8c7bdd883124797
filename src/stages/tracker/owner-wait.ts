import { isReviewedOnForge } from "../../core/config/forge.ts";
import type { Task } from "../../core/records/task.ts";
import { listOf } from "../../core/text.ts";
import { isSwitchedOff } from "../../domain/outward/door.ts";
import type { Sentence } from "../../domain/outward/status-wording.ts";
import type { Project } from "../../domain/project.ts";
import { blockingGates } from "../../domain/tasks/approval.ts";
import { whyPublishingNeedsPerson } from "../../domain/tasks/publishing.ts";
import { latestAttempt } from "../../store/attempts.ts";

/** The command that a patch waits for. Until it has a pull request, only the issue can say so. */
export async function describeOwnerWait(project: Project, task: Task): Promise<Sentence | undefined> {
  const { store, config } = project;
  if (task.ended_at) return undefined;
  const attempt = await latestAttempt(store.db, task.task_id);
  const mayPublish = task.status === "review_pending" && isReviewedOnForge(config) && !isSwitchedOff(config, "publish");
  if (mayPublish && attempt && (await whyPublishingNeedsPerson(project, task, attempt))) return { name: "unpublished" };
  const gates = await blockingGates(store.db, attempt);
  return gates.length > 0 ? { name: "blocked", value: listOf(gates.map((gate) => `\`${gate}\``)) } : undefined;
}
