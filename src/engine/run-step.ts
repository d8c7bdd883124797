import { blocked, codeOf, HearsayError } from "../core/errors.ts";
import { type Actor, authorize } from "../core/roles.ts";
import type { Project } from "../domain/project.ts";
import { type Due, isDue, type Leased, type Step } from "../domain/step.ts";
import { clearFailures, findFailure } from "../store/step-failures.ts";
import { recordFailure } from "./failures.ts";
import { withLease } from "./lease.ts";

export interface StepOutcome {
  step: string;
  subject: string;
  /** `postponed`: something outside blocks it. `broke`: git, the store or Hearsay failed. Both are retried. */
  result: "done" | "postponed" | "broke";
  message: string;
}

/** Runs one step if it is still due, and returns nothing if it is not, or if another holder has it. */
export async function runStep(project: Project, step: Step, subject: string): Promise<StepOutcome | undefined> {
  const actor: Actor = { id: "hearsay", roles: [step.role] };
  authorize(actor, step.permission);
  try {
    const message = await withLease(project, actor, subject, (context) => runIfDue(context, step, subject));
    if (message === undefined) return undefined;
    // Writes are serial, so a read is cheaper than a delete that would change nothing.
    if (await findFailure(project.store.db, step.name, subject))
      await clearFailures(project.store.db, { step: step.name, subject });
    return { step: step.name, subject, result: "done", message };
  } catch (error) {
    project.signal.throwIfAborted();
    if (codeOf(error) === "lease_held" || codeOf(error) === "lease_lost") return undefined;
    const failure = await recordFailure(project.store, step.name, subject, error);
    const isExpected = error instanceof HearsayError && error.kind !== "broken";
    return { step: step.name, subject, result: isExpected ? "postponed" : "broke", message: failure.error };
  }
}

async function runIfDue(context: Leased, step: Step, subject: string): Promise<string | undefined> {
  const findDue = async (): Promise<Due | undefined> =>
    (await step.survey(context, subject)).filter(isDue).find((due) => due.subject === subject);
  // The survey that found it ran before the lease was taken.
  const due = await findDue();
  if (!due) return undefined;
  const message = await step.run(context, subject);
  if ((await findDue())?.action !== due.action) return message;
  throw blocked("no_progress", `"${due.action}" ran, but is still due.`, "If it stays so, report it as a bug.");
}
