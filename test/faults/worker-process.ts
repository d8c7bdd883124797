// `hearsay run --once`, stopping at every boundary. Its clock and timers obey the test, so that a seed replays.
import { AsyncLocalStorage } from "node:async_hooks";
import { syncBuiltinESMExports } from "node:module";
import timers from "node:timers/promises";
import type { KyselyPlugin } from "kysely";
import type { Leased } from "../../src/domain/step.ts";
import { STEPS } from "../../src/engine/steps.ts";
import { perform, Session } from "../../src/operations/index.ts";
import type { Db } from "../../src/store/schema.ts";
import type { Boundary, Order, Report } from "./protocol.ts";

type Stop = (at: Boundary["at"], what?: string, more?: Partial<Boundary>) => Promise<void>;
const inStep = new AsyncLocalStorage<Stop>();
const intervals = new Set<{ tick(): unknown }>();
let now = Number(process.argv[2]);
let deadline = new AbortController();
let resume: (beat: boolean) => void;

const tell = (report: Report) => new Promise((sent) => process.send(report, sent));
process.on("disconnect", () => process.exit(1));
process.on("message", (order: Order) => {
  if ("timeOut" in order) return deadline.abort(new DOMException("It ran out of time", "TimeoutError"));
  now = order.go.now;
  resume(order.go.beat);
});

function stopper(step: string, { subject, token }: Leased["lease"]): Stop {
  const visits = new Map<string, number>();
  return async (at, what = "", more = {}) => {
    const place = `${step} ${at} ${what}`.trim();
    visits.set(place, (visits.get(place) ?? 0) + 1);
    const boundary = { at, step, name: `${place} #${visits.get(place)}`, subject, token, ...more };
    const beat = await new Promise((go) => {
      resume = go;
      tell({ boundary });
    });
    if (beat) for (const { tick } of intervals) await tick();
  };
}

/** Names a transaction by the tables that it writes and the statuses that it sets. */
function noting(writes: Set<string>): KyselyPlugin {
  return {
    transformQuery({ node }) {
      const target = node.kind === "DeleteQueryNode" ? node.from.froms[0] : (node.into ?? node.table);
      const status = node.updates?.find(({ column }) => column.column?.name === "status")?.value.value;
      const table = target?.table?.identifier.name;
      if (table) writes.add(status ? `${table}=${status}` : table);
      return node;
    },
    transformResult: async ({ result }) => result,
  };
}

function stopping(context: Leased, stop: Stop, leaseIn: (db: Db) => Promise<Boundary["lease"]>): Leased {
  async function transaction(work) {
    const writes = new Set<string>();
    await stop("open");
    const result = await context.store.transaction(async (tx) => {
      const lease = await leaseIn(tx);
      const result = await work(tx.withPlugin(noting(writes)));
      await stop("commit", [...writes].join(), { lease });
      return result;
    });
    await stop("stored", [...writes].join());
    return result;
  }
  return { ...context, store: { ...context.store, transaction } };
}

for (const step of STEPS) {
  const { run } = step;
  step.run = async (context, subject) => {
    const stop = stopper(step.name, context.lease);
    const leaseIn = (db: Db) => db.selectFrom("leases").selectAll().where("subject", "=", subject).executeTakeFirst();
    await stop("begin", "", { lease: await leaseIn(context.store.db) });
    return inStep.run(stop, () => run(stopping(context, stop, leaseIn), subject)).finally(() => stop("end"));
  };
}

const real = { fetch, clearInterval, sleep: timers.setTimeout };
globalThis.fetch = async (url, init) => {
  const what = `${init.method ?? "GET"} ${url.pathname.replace(/^.*\/App/i, "").replace(/\/\d+/, "/N") || "/"}`;
  const post = init.method === "POST" && { thread: url.pathname.split("/").at(-2), body: JSON.parse(init.body).body };
  await inStep.getStore()("request", what, post ? { post } : {});
  const response = await real.fetch(url, init);
  // Read whole, so that a freeze cannot fall between its head and its body.
  const whole = new Response(await response.arrayBuffer(), response);
  await inStep.getStore()("answer", what);
  return whole;
};
AbortSignal.timeout = () => {
  deadline = new AbortController();
  return deadline.signal;
};
globalThis.setInterval = (tick) => {
  const interval = { tick, unref: () => interval };
  intervals.add(interval);
  return interval;
};
globalThis.clearInterval = (interval) => intervals.delete(interval) || real.clearInterval(interval);
timers.setTimeout = async (ms, value, options) => {
  // One that cannot be interrupted waits for a lock or a child process, which takes real time.
  if (!options?.signal) return real.sleep(ms, value, options);
  const stop = inStep.getStore();
  // Outside a step it is the engine's poll, which the end of the step cuts short.
  if (!stop) return real.sleep(2 ** 30, value, options);
  await stop("sleep", "", { ms });
  options.signal.throwIfAborted();
  return value;
};
syncBuiltinESMExports();

const session = new Session({ cwd: process.cwd(), clock: () => new Date(now) });
const { steps } = await perform(session, "run", { once: true });
await tell({
  broke: steps.filter(({ result }) => result === "broke").map(({ step, message }) => `${step}: ${message}`),
});
await session.close();
process.exit(0);
