import type { Step } from "../../domain/step.ts";
import { failAttempt } from "../../domain/tasks/move.ts";
import { taskStep } from "../../domain/tasks/step.ts";
import { latestAttempt } from "../../store/attempts.ts";

export const LEASE_ENDED = "Its lease ended before it offered a patch.";

/** An attempt that is still `running` when this step gets the lease has lost its worker. */
export const expireStep: Step = taskStep({
  name: "expire",
  role: "worker",
  permission: "work",
  states: ["claimed", "implementing"],
  async assess({ store }, { task_id }) {
    const attempt = await latestAttempt(store.db, task_id);
    return attempt?.status === "running"
      ? { action: `end attempt ${attempt.number}, whose lease has ended` }
      : undefined;
  },
  run: (context, { task_id }) =>
    context.store.transaction(async (tx) => {
      const attempt = await latestAttempt(tx, task_id);
      return attempt ? failAttempt(tx, context, attempt, LEASE_ENDED, "accepted") : "no attempt to end";
    }),
});
