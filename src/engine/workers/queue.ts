import type { Job, RunnerOptions, WorkerPool } from "graphile-worker";
import { digest } from "../../system/ids.ts";

const CONNECTIONS = 3;
const CONNECT_MS = 10_000;
/** A job that was taken longer ago than this, and whose subject still has no lease, has lost its worker. */
const TAKE_LEASE_SECONDS = 10;
const ONE_MIGRATOR = "hashtext('hearsay queue')";

/**
 * `token` is the subject's last fencing token, so every lease that ends gives the step a new job key. It needs one,
 * because Graphile Worker keeps a dead worker's job locked for four hours.
 */
interface QueuedStep {
  step: string;
  subject: string;
  token: number;
}

/** Graphile Worker, as a means of delivery only: a job that is lost or doubled costs time, and nothing else. */
export interface Queue {
  /** Makes the waiting jobs of `steps` just these. */
  offer(steps: string[], orders: QueuedStep[]): Promise<void>;
  /** `handle` must not throw: backing off is Hearsay's job. */
  consume(steps: string[], concurrency: number, handle: (step: string, subject: string) => Promise<void>): WorkerPool;
  close(): Promise<void>;
}

type Listed = Pick<Job, "id" | "key"> & { is_taken: boolean; is_live: boolean };

const LIST_JOBS = `
  select id, key, locked_at is not null as is_taken,
    coalesce(locked_at > now() - make_interval(secs => $2), attempts < max_attempts) as is_live
  from graphile_worker.jobs where task_identifier = any($1)`;

function keyOf({ step, subject, token }: QueuedStep): string {
  return `${step}:${digest(subject)}:${token}`;
}

export async function openQueue(url: string, reportError: (error: unknown) => void): Promise<Queue> {
  const [graphile, { default: pg }] = await Promise.all([import("graphile-worker"), import("pg")]);
  const pgPool = new pg.Pool({
    connectionString: url,
    max: CONNECTIONS,
    connectionTimeoutMillis: CONNECT_MS,
    keepAlive: true,
  });
  // The next query reports a broken connection. Left unheard, these events would end the process.
  pgPool.on("error", () => {}).on("connect", (client) => client.on("error", () => {}));
  const options: RunnerOptions = {
    pgPool,
    noHandleSignals: true,
    logger: new graphile.Logger(() => (level, message, meta) => {
      if (level === "error") reportError(meta?.error ?? message);
    }),
    // Only in batches are these retried while the database is away; otherwise their failure ends the process.
    preset: { worker: { completeJobBatchDelay: 0, failJobBatchDelay: 0 } },
  };
  try {
    const migrator = await pgPool.connect();
    try {
      await migrator.query(`select pg_advisory_lock(${ONE_MIGRATOR})`);
      await graphile.runMigrations(options);
    } finally {
      // Closing the connection gives up its lock.
      migrator.release(true);
    }
    const utils = await graphile.makeWorkerUtils(options);
    return {
      async offer(steps, orders) {
        const { rows } = await pgPool.query<Listed>(LIST_JOBS, [steps, TAKE_LEASE_SECONDS]);
        const wanted = new Set<string | null>(orders.map(keyOf));
        const obsolete = rows.filter(({ key, is_taken }) => !is_taken && !wanted.has(key));
        if (obsolete.length > 0) await utils.completeJobs(obsolete.map(({ id }) => id));
        const live = new Set(rows.filter(({ is_live }) => is_live).map(({ key }) => key));
        const missing = orders.filter((order) => !live.has(keyOf(order)));
        if (missing.length === 0) return;
        await utils.addJobs(
          missing.map((order) => ({
            identifier: order.step,
            payload: { subject: order.subject },
            jobKey: keyOf(order),
            maxAttempts: 1,
          })),
        );
      },
      consume(steps, concurrency, handle) {
        const tasks = steps.map((step) => [step, ({ subject }: Pick<QueuedStep, "subject">) => handle(step, subject)]);
        return graphile.runTaskList({ ...options, concurrency }, Object.fromEntries(tasks), pgPool);
      },
      async close() {
        await utils.release();
        await pgPool.end();
      },
    };
  } catch (error) {
    await pgPool.end();
    throw error;
  }
}
