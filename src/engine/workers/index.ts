import { setMaxListeners } from "node:events";
import { broken, codeOf, messageOf } from "../../core/errors.ts";
import type { Role } from "../../core/roles.ts";
import { createErrorReporter, Mirror, queueName, rest, type Worker, type WorkerOptions } from "./context.ts";
import { CLAIM_MS, claimRepository } from "./one-repository.ts";
import { openQueue } from "./queue.ts";
import { runDutyOrStandBy, surveyOrStandBy } from "./survey.ts";
import { readsGit, takeStep } from "./take-step.ts";

const RESTART_MS = 2000;
const CONFIG_EVERY_MS = 5000;
const FETCH_EVERY_MS = 60_000;

/** Takes steps from the queue until `drain` aborts. It keeps trying while the database is unreachable. */
export async function runWorker(options: WorkerOptions): Promise<void> {
  const { project, steps } = options;
  const needsRepository = steps.some(readsGit);
  if (needsRepository) await claimRepository(project);
  const reportError = createErrorReporter(project);
  const queue = await openQueue(options.databaseUrl, reportError).catch((error: unknown) => {
    throw broken(
      "queue_unavailable",
      `The queue cannot be set up: ${messageOf(error)}`,
      "The database's user must be allowed to create the schema graphile_worker, or own it.",
      { cause: error },
    );
  });
  const refusal = new AbortController();
  const drain = AbortSignal.any([options.drain, refusal.signal]);
  // Every role and every running step listens.
  setMaxListeners(0, drain, project.signal);
  const hasSandbox = !(await project.sandbox()).missing;
  const worker: Worker = { ...options, drain, queue, reportError, mirror: new Mirror(), hasSandbox };
  options.onReady?.();
  await Promise.all([
    keepWorking(worker),
    needsRepository && keepClaim(worker, refusal),
    needsRepository && keepFetching(worker),
    ...rolesOf(worker).map((role) => runDutyOrStandBy(worker, role)),
  ]).finally(() => queue.close());
  refusal.signal.throwIfAborted();
}

function rolesOf({ steps }: Worker): Role[] {
  return [...new Set(steps.map(({ role }) => role))];
}

/** Surveys and takes steps among the workers that have a sandbox, or those that lack one, as the config now has it. */
async function keepWorking(worker: Worker): Promise<void> {
  for (let { hasSandbox } = worker; !worker.drain.aborted; hasSandbox = !hasSandbox) {
    const changed = new AbortController();
    const drain = AbortSignal.any([worker.drain, changed.signal]);
    setMaxListeners(0, drain);
    const shift = { ...worker, drain, hasSandbox };
    await Promise.all([
      consume(shift),
      ...rolesOf(shift).map((role) => surveyOrStandBy(shift, role)),
      untilSandboxChanges(shift).then(() => changed.abort()),
    ]);
  }
}

async function untilSandboxChanges({ current, hasSandbox, drain, reportError }: Worker): Promise<void> {
  // Looking for a sandbox starts a process, so that is done only when the setting has changed.
  let setting: string | undefined;
  while (!drain.aborted) {
    const project = await current().catch(reportError);
    if (project && project.config.sandbox !== setting && !(await project.sandbox()).missing !== hasSandbox) return;
    setting = project?.config.sandbox;
    await rest(CONFIG_EVERY_MS, drain);
  }
}

async function consume(worker: Worker): Promise<void> {
  const { queue, steps, concurrency, drain, reportError } = worker;
  const names = steps.map(({ name }) => queueName(worker, name));
  // Graphile Worker gives up after some minutes without the database, and is then started anew.
  while (!drain.aborted) {
    const pool = queue.consume(names, concurrency, (step, subject) =>
      takeStep(worker, step, subject).catch(reportError),
    );
    const stop = (): void => void Promise.resolve(pool.gracefulShutdown()).catch(reportError);
    drain.addEventListener("abort", stop);
    await pool.promise.catch(reportError);
    drain.removeEventListener("abort", stop);
    await rest(RESTART_MS, drain);
  }
}

/** Even an idle worker does this, for the server and the people who share its clone. */
async function keepFetching({ current, mirror, drain, reportError }: Worker): Promise<void> {
  while (!drain.aborted) {
    await current()
      .then((project) => project && mirror.refreshIfOlder(project, FETCH_EVERY_MS))
      .catch(reportError);
    await rest(FETCH_EVERY_MS, drain);
  }
}

async function keepClaim({ current, drain, reportError }: Worker, refusal: AbortController): Promise<void> {
  for (;;) {
    await rest(CLAIM_MS / 3, drain);
    if (drain.aborted) return;
    await current()
      .then((project) => project && claimRepository(project))
      .catch((error: unknown) => (codeOf(error) === "separate_clones" ? refusal.abort(error) : reportError(error)));
  }
}
