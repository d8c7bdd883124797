import { setMaxListeners } from "node:events";
import { broken, codeOf, messageOf } from "../../core/errors.ts";
import { createErrorReporter, Mirror, rest, type Worker, type WorkerOptions } from "./context.ts";
import { CLAIM_MS, claimRepository } from "./one-repository.ts";
import { openQueue } from "./queue.ts";
import { surveyOrStandBy } from "./survey.ts";
import { readsGit, takeStep } from "./take-step.ts";

const RESTART_MS = 2000;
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
  const worker: Worker = { ...options, drain, queue, reportError, mirror: new Mirror() };
  options.onReady?.();
  await Promise.all([
    consume(worker),
    needsRepository && keepClaim(worker, refusal),
    needsRepository && keepFetching(worker),
    ...[...new Set(steps.map(({ role }) => role))].map((role) => surveyOrStandBy(worker, role)),
  ]).finally(() => queue.close());
  refusal.signal.throwIfAborted();
}

async function consume(worker: Worker): Promise<void> {
  const { queue, steps, concurrency, drain, reportError } = worker;
  const names = steps.map(({ name }) => name);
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
