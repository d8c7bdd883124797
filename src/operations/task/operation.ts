import { z } from "zod";
import type { Task } from "../../core/records/task.ts";
import type { Actor } from "../../core/roles.ts";
import type { Project } from "../../domain/project.ts";
import type { Leased } from "../../domain/step.ts";
import { permissionFor, type TaskAction } from "../../domain/tasks/eligibility.ts";
import { requireTaskAsSeen, type SeenTask } from "../../domain/tasks/patch.ts";
import { withLease } from "../../engine/lease.ts";
import { clearFailures } from "../../store/step-failures.ts";
import { getTask } from "../../store/tasks.ts";
import { type Declaration, type Operation, projectOperation, StateTag, Text } from "../operation.ts";
import { type TaskView, viewTask } from "./view.ts";

export const TaskInput = z.strictObject({ task_id: Text });

/** Two ways to say which patch the caller read. */
export const SEEN_TASK = {
  head: z
    .string()
    .regex(/^[0-9a-f]{7,64}$/, "expected at least 7 characters of a commit id")
    .optional(),
  seen: StateTag.optional(),
};

/** Acts on a task under its lease, just as a step would. */
export function withTask<Result>(
  project: Project,
  actor: Actor,
  task_id: string,
  act: (context: Leased, task: Task) => Promise<Result>,
): Promise<Result> {
  return withLease(project, actor, task_id, async (context) => act(context, await getTask(project.store.db, task_id)));
}

/** An action from the eligibility table, which gives its permission. It runs under the task's lease. */
export function leasedAction<Input extends z.ZodType<{ task_id: string } & SeenTask>>(
  action: TaskAction,
  input: Input,
  act: (context: Leased, task: Task, input: z.output<Input>) => Promise<unknown>,
): Operation<Input, TaskView> {
  return taskOperation({
    permission: permissionFor(action),
    input,
    act: (given, project, actor) =>
      withTask(project, actor, given.task_id, async (context, task) => {
        await requireTaskAsSeen(context.store.db, task, given);
        return act(context, task, given);
      }),
  });
}

/** An operation that changes one task, and answers with the task as it then is. */
export function taskOperation<Input extends z.ZodType<{ task_id: string }>>({
  without,
  ...definition
}: Omit<Declaration<Input>, "remote"> & {
  /** Fields that only the command line may give. */
  without?: Array<keyof z.output<Input> & string>;
  /** `input.task_id` is the task's full id. */
  act(input: z.output<Input>, project: Project, actor: Actor): Promise<unknown>;
}): Operation<Input, TaskView> {
  return projectOperation({
    ...definition,
    remote: { subjects: { task_id: "task" }, ...(without && { without }) } as Declaration<Input>["remote"],
    async run(input, project, actor) {
      const { task_id } = await getTask(project.store.db, input.task_id);
      await definition.act({ ...input, task_id }, project, actor);
      // What made a step fail on this task may be what the person has just changed.
      await clearFailures(project.store.db, { subject: task_id });
      return viewTask(project, task_id);
    },
  });
}
