import { isStorageFault } from "../../core/disk-errors.ts";
import { HearsayError } from "../../core/errors.ts";
import type { State } from "../../core/lifecycle.ts";
import type { Task } from "../../core/records/task.ts";
import type { Wait, WaitKind } from "../../core/records/wait.ts";
import { getTask, openTasks } from "../../store/tasks.ts";
import type { Project } from "../project.ts";
import type { Due, Leased, Pending, Step } from "../step.ts";

/** A wait that takes its step's kind, unless it names another. */
export type TaskWait = Omit<Wait, "kind"> & Partial<Pick<Wait, "kind">>;

/** What a task needs from one step: the engine, a person, or nothing. */
export type TaskNeed = Omit<Due, "subject"> | TaskWait | undefined;

interface TaskStep extends Pick<Step, "name" | "role" | "permission"> {
  states: readonly State[];
  /** The kind of this step's waits. */
  waitKind?: WaitKind;
  assess(project: Project, task: Task): Promise<TaskNeed>;
  run(context: Leased, task: Task): Promise<string>;
}

/** A step over the open tasks in some states. All steps share a task's lease, so one at a time runs on it. */
export function taskStep({ states, waitKind = "blocked", assess, run, ...step }: TaskStep): Step {
  return {
    ...step,
    async survey(project, task_id) {
      const pending: Pending[] = [];
      for (const task of await openTasks(project.store.db, states, task_id)) {
        const need = await assess(project, task).catch((error: unknown) => waitForFault(task, error));
        if (need) pending.push({ subject: task.task_id, ...("action" in need ? need : { kind: waitKind, ...need }) });
      }
      return pending;
    },
    run: async (context, task_id) => run(context, await getTask(context.store.db, task_id)),
  };
}

/** Shows an error as a wait, so that one task which cannot be assessed does not hide the others. */
function waitForFault({ task_id }: Task, error: unknown): TaskWait {
  if (!(error instanceof HearsayError) || isStorageFault(error)) throw error;
  return { on: "an owner", why: `${error.message} ${error.hint}`, operation: "task show", input: { task_id } };
}
