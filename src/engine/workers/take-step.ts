import { HearsayError, Pause } from "../../core/errors.ts";
import { laterBy } from "../../core/time/period.ts";
import type { Project } from "../../domain/project.ts";
import type { Step } from "../../domain/step.ts";
import { findFailure } from "../../store/step-failures.ts";
import { isBackingOffAt } from "../failures.ts";
import { runStep } from "../run-step.ts";
import { queueName, type Worker } from "./context.ts";

const REMOTE_AWAY_MS = 30_000;

export function readsGit({ role }: Step): boolean {
  return role !== "collector";
}

/** Runs a step that the queue delivered. One that is dropped here is still due, so the next survey offers it again. */
export async function takeStep(worker: Worker, name: string, subject: string): Promise<void> {
  const project = await worker.current();
  const step = worker.steps.find((each) => queueName(worker, each.name) === name);
  if (!project || !step || worker.drain.aborted) return;
  const outcome = await runStep(project, withFirstSurveyChecks(worker, step, subject), subject);
  if (outcome) worker.onOutcome(outcome);
}

/** Adds a back-off check and a fetch to the step's first survey, which `runStep` makes as soon as it has the lease. */
function withFirstSurveyChecks(worker: Worker, step: Step, subject: string): Step {
  let isChecked = false;
  return {
    ...step,
    async survey(project, only) {
      if (isChecked) return step.survey(project, only);
      isChecked = true;
      if (await isBackingOff(project, step, subject)) return [];
      if (readsGit(step)) await fetchBeforeStep(worker, project);
      return worker.drain.aborted ? [] : step.survey(project, only);
    },
  };
}

/** The job may be older than the step's last failure. */
async function isBackingOff({ store }: Project, { name }: Step, subject: string): Promise<boolean> {
  const failure = await findFailure(store.db, name, subject);
  return failure !== undefined && isBackingOffAt(failure, store.now());
}

/** The records may name commits that another worker pushed a moment ago. */
async function fetchBeforeStep({ mirror, project: shared }: Worker, project: Project): Promise<void> {
  try {
    await mirror.refresh({ ...project, signal: shared.signal });
  } catch (error) {
    if (!(error instanceof HearsayError)) throw error;
    // An unreachable remote is not a failure of the step, so the step is postponed and never parked.
    throw new Pause(error.code, error.message, error.hint, laterBy(project.store.now(), REMOTE_AWAY_MS));
  }
}
