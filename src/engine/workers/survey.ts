import { once } from "node:events";
import { codeOf } from "../../core/errors.ts";
import type { Role } from "../../core/roles.ts";
import type { Project } from "../../domain/project.ts";
import { surveyorLease } from "../../domain/sandbox.ts";
import type { Step } from "../../domain/step.ts";
import { liveLeases, WORKERS_PREFIX } from "../../store/leases.ts";
import { readAgenda } from "../agenda.ts";
import { withLease } from "../lease.ts";
import { queueName, rest, type Worker } from "./context.ts";
import { readsGit } from "./take-step.ts";

const SURVEY_EVERY_MS = 1000;
const STAND_BY_MS = 2000;
const SURVEYOR_LEASE_MS = 15_000;
const FETCH_EVERY_MS = 15_000;
const DUTY_REST_MS = 5000;
/** Of one step. The rest are offered as these get done. */
const MOST_QUEUED = 1000;

/**
 * One worker at a time surveys for a role, and the others stand by, so surveys do not grow with the workers. What is
 * due can depend on the machine: on the keys that it has for a role, and on its sandbox. So the workers that have no
 * sandbox have a surveyor of their own.
 */
export function surveyOrStandBy(worker: Worker, role: Role): Promise<void> {
  const subject = surveyorLease(role, worker.hasSandbox);
  return leadOrStandBy(worker, role, subject, (signal) => keepSurveying(worker, role, signal));
}

/** One worker at a time runs a role's duty, whether or not it has a sandbox. */
export async function runDutyOrStandBy(worker: Worker, role: Role): Promise<void> {
  if (!worker.duties?.[role]) return;
  await leadOrStandBy(worker, role, `${WORKERS_PREFIX}duty:${role}`, async (signal) => {
    await keepRunningDuty(worker, role, signal);
    // A duty with nothing to do ends at once. Keeping its lease keeps every other worker from trying it in turn.
    if (!signal.aborted) await once(signal, "abort");
  });
}

async function leadOrStandBy(
  worker: Worker,
  role: Role,
  subject: string,
  work: (signal: AbortSignal) => Promise<void>,
): Promise<void> {
  const project = { ...worker.project, signal: worker.drain };
  const lead = ({ signal }: Project): Promise<void> => work(signal);
  while (!worker.drain.aborted) {
    try {
      const isVacant = (await liveLeases(project.store.db, subject)).length === 0;
      if (isVacant) await withLease(project, { id: "hearsay", roles: [role] }, subject, lead, SURVEYOR_LEASE_MS);
    } catch (error) {
      if (!worker.drain.aborted && codeOf(error) !== "lease_held") worker.reportError(error);
    }
    await rest(STAND_BY_MS, worker.drain);
  }
}

async function keepSurveying(worker: Worker, role: Role, signal: AbortSignal): Promise<void> {
  const steps = worker.steps.filter((step) => step.role === role);
  while (!signal.aborted) {
    const started = performance.now();
    await survey(worker, steps).catch(worker.reportError);
    // A slow survey leaves the database at least as long for the steps.
    await rest(Math.max(SURVEY_EVERY_MS, performance.now() - started), signal);
  }
}

async function keepRunningDuty(worker: Worker, role: Role, signal: AbortSignal): Promise<void> {
  while (!signal.aborted) {
    try {
      return await worker.duties?.[role]?.(signal);
    } catch (error) {
      if (!signal.aborted) worker.reportError(error);
    }
    await rest(DUTY_REST_MS, signal);
  }
}

async function survey(worker: Worker, steps: Step[]): Promise<void> {
  const { current, queue, mirror, reportError } = worker;
  const project = await current();
  if (!project) return;
  if (steps.some(readsGit)) await mirror.refreshIfOlder(project, FETCH_EVERY_MS).catch(reportError);
  const { due } = await readAgenda(project, steps);
  const names = steps.map(({ name }) => name);
  const offered = names.flatMap((name) => due.filter(({ step }) => step === name).slice(0, MOST_QUEUED));
  const tokens = await lastTokens(
    project,
    offered.map(({ subject }) => subject),
  );
  await queue.offer(
    names.map((name) => queueName(worker, name)),
    offered.map(({ step, subject }) => ({ step: queueName(worker, step), subject, token: tokens.get(subject) ?? 0 })),
  );
}

async function lastTokens({ store }: Project, subjects: string[]): Promise<Map<string, number>> {
  if (subjects.length === 0) return new Map();
  const leases = store.db.selectFrom("leases").select(["subject", "token"]).where("subject", "in", subjects);
  return new Map((await leases.execute()).map(({ subject, token }) => [subject, token]));
}
