import { z } from "zod";
import type { Task } from "../../core/records/task.ts";
import type { Waiting } from "../../domain/step.ts";
import { readAgenda } from "../../engine/agenda.ts";
import { mergeStep } from "../../stages/release/merge.ts";
import { publishStep } from "../../stages/release/publish.ts";
import { reviewStep } from "../../stages/review/review.ts";
import { proveStep } from "../../stages/work/prove.ts";
import { workStep } from "../../stages/work/run-agent.ts";
import { getTask } from "../../store/tasks.ts";
import { Count, projectOperation } from "../operation.ts";

const STEPS = [workStep, proveStep, reviewStep, publishStep, mergeStep];

export interface WaitingTask extends Task, Omit<Waiting, "subject"> {
  step: string;
  command: string;
  /** The `task` command that lets it go on. Null where it takes more than a yes. */
  needs: "start" | "review" | "publish" | "merge" | null;
}

function nextAction({ kind, operation }: Waiting): WaitingTask["needs"] {
  const action = (["start", "publish", "merge"] as const).find((each) => operation === `task ${each}`);
  return action ?? (kind === "review" ? "review" : null);
}

export const listWaiting = projectOperation({
  permission: "read",
  remote: { reads: true },
  input: z.strictObject({ limit: Count.optional() }),
  async run({ limit }, project): Promise<WaitingTask[]> {
    const { waiting } = await readAgenda(project, STEPS);
    // Two steps can be stopped by one thing.
    const firsts = waiting.filter(
      (each, place) => waiting.findIndex(({ subject }) => subject === each.subject) === place,
    );
    return Promise.all(
      firsts.slice(0, limit).map(async (each) => {
        const { subject, ...wait } = each;
        return { ...(await getTask(project.store.db, subject)), ...wait, needs: nextAction(each) };
      }),
    );
  },
});
