import { isStorageFault } from "../../core/disk-errors.ts";
import { HearsayError } from "../../core/errors.ts";
import type { State } from "../../core/lifecycle.ts";
import type { Task } from "../../core/records/task.ts";
import { getTask, openTasks } from "../../store/tasks.ts";
import type { Project } from "../project.ts";
import type { Due, Leased, Pending, Step, Waiting } from "../step.ts";

/** What a task needs from one step: the engine, a person, or nothing. */
export type Need = Omit<Due, "subject"> | Omit<Waiting, "subject"> | undefined;

interface TaskStep extends Pick<Step, "name" | "role" | "permission"> {
  states: readonly State[];
  assess(project: Project, task: Task): Promise<Need>;
  run(context: Leased, task: Task): Promise<string>;
}

/** A step over the open tasks in some states. All steps share a task's lease, so one at a time runs on it. */
export function taskStep({ states, assess, run, ...step }: TaskStep): Step {
  return {
    ...step,
    async survey(project, task_id) {
      const pending: Pending[] = [];
      for (const task of await openTasks(project.store.db, states, task_id)) {
        const need = await assess(project, task).catch((error: unknown) => obstacle(task, error));
        if (need) pending.push({ subject: task.task_id, ...need });
      }
      return pending;
    },
    run: async (context, task_id) => run(context, await getTask(context.store.db, task_id)),
  };
}

/** One task that cannot be looked at must not hide the others. */
function obstacle({ task_id }: Task, error: unknown): Need {
  if (!(error instanceof HearsayError) || isStorageFault(error)) throw error;
  return { on: "an owner", why: `${error.message} ${error.hint}`, command: `hearsay task show ${task_id}` };
}
