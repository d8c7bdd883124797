import fc from "fast-check";
import { type KyselyPlugin, sql } from "kysely";
import { expect, test } from "vitest";
import { HearsayError } from "../../src/core/errors.ts";
import { canMove } from "../../src/core/lifecycle.ts";
import { perform } from "../../src/operations/index.ts";
import type { Store } from "../../src/store/store.ts";
import { FIX, person, REPORT, reportedProblem } from "../support/loop.ts";
import { ON_POSTGRESQL } from "../support/postgres.ts";
import { commit, git, write } from "../support/repository.ts";

// Git, the store, the agents and the reply command are real. Only the test runs are scripted, to keep a walk quick.
const nextVerdict = { verdict: "pass" };
function judge() {
  const { verdict } = nextVerdict;
  nextVerdict.verdict = "pass";
  return {
    verdict,
    reasons: verdict === "pass" ? [] : [{ code: "scripted", message: "Scripted", verdict }],
    checks: [],
  };
}
const prover = {
  prove: async (_: unknown, claim: object) => ({ ...claim, ...judge(), suspicions: [], tests: [], test_files: [] }),
  checkTrialMerge: async () => judge(),
  verifyRelease: async () => judge(),
};

class Crash extends Error {}

/** A store whose process dies after so many writes: from then on nothing reaches the database, not even clean-up. */
function crashing(store: Store, writes: number): Store {
  let left = writes;
  const plugin: KyselyPlugin = {
    transformQuery({ node }) {
      if (node.kind !== "SelectQueryNode") left--;
      if (left < 0) throw new Crash();
      return node;
    },
    transformResult: async ({ result }) => result,
  };
  return {
    ...store,
    db: store.db.withPlugin(plugin),
    transaction: (work) => store.transaction((tx) => work(tx.withPlugin(plugin))),
  };
}

/** A store whose process stands still before its nth transaction, until it is thawed. */
function freezing(store: Store, nth: number, freeze: () => Promise<void>): Store {
  let left = nth;
  return {
    ...store,
    async transaction(work) {
      if (left-- === 0) await freeze();
      return store.transaction(work);
    },
  };
}

function expected(error: unknown) {
  if (!(error instanceof Crash || (error instanceof HearsayError && error.kind !== "broken"))) throw error;
}

const TAKEOVERS = "create table takeovers (subject text)";
const WATCH_LEASES = {
  sqlite: [
    TAKEOVERS,
    `create trigger watch_leases before update of token on leases when old.expires_at > now_ms()
      begin insert into takeovers values (old.subject); end`,
  ],
  postgresql: [
    TAKEOVERS,
    // The statement that fired the trigger holds the fake clock's time.
    `create function note_takeover() returns trigger language plpgsql as $$ begin
      if old.expires_at > cast(substring(current_query() from 'cast\\((\\d+) as bigint') as bigint) then
        insert into takeovers values (old.subject);
      end if;
      return new;
    end $$`,
    "create trigger watch_leases before update of token on leases for each row execute function note_takeover()",
  ],
};

async function world() {
  const reports = [REPORT, { ...REPORT, source_id: "2", author: "user-b" }];
  const worker = [{ write: FIX, code: 'fs.appendFileSync("README.md", "More\\n")', answer: { outcome: "done" } }];
  const loop = await reportedProblem({ reports, worker, prover, config: { budget: { attempts: 20 } } });
  const { call, cluster_id, dir, clock } = loop;
  const task_id = cluster_id;
  const helper = person("helper@example.com");
  const { db, kind } = (await loop.session().project()).store;
  for (const statement of WATCH_LEASES[kind]) await sql.raw(statement).execute(db);

  async function runWith(wrap: (store: Store) => Store) {
    const session = loop.session();
    const project = await session.project();
    project.store = wrap(project.store);
    const { steps } = await perform(session, "run", {});
    expect(steps.filter(({ result }) => result === "broke")).toEqual([]);
  }

  const frozen: Array<() => Promise<unknown>> = [];
  let tags = 0;
  const commands = {
    run: () => runWith((store) => store),
    crash: (n: number) => runWith((store) => crashing(store, n)),
    freeze: (n: number) =>
      new Promise((isFrozen) => {
        const freeze = () =>
          new Promise<void>((thaw) => {
            frozen.push(() => Promise.all([thaw(), ended]));
            isFrozen(undefined);
          });
        const ended = runWith((store) => freezing(store, n % 4, freeze))
          .catch(expected)
          .finally(() => isFrozen(undefined));
      }),
    thaw: () => frozen.shift()?.(),
    jump: (n: number) => clock.jump([61_000, 61_000, 90_000_000, -3_600_000][n % 4]),
    spoil: (n: number) => Object.assign(nextVerdict, { verdict: ["fail", "blocked", "unobserved"][n % 3] }),
    accept: () => loop.accept(),
    defer: () => call("triage", { cluster_id, decision: "defer", reason: "Later" }),
    cancel: () => call("task cancel", { task_id, reason: "No" }),
    claim: () => call("task claim", { task_id }, helper),
    async submit() {
      const { workspace } = await call("task show", { task_id });
      if (workspace) write(workspace, { "notes.txt": String(clock()) });
      await call("task submit", { task_id }, helper);
    },
    merge: () => call("task merge", { task_id }),
    policy: (n: number) => commit(dir, { "hearsay/standards.md": String(n) }),
    tag: () => git(dir, "tag", `v${++tags}`),
    approve: () => call("outbox approve", { all: true }),
    reopen: () => call("cluster reopen", { cluster_id, reason: "Back" }),
  };

  async function checkInvariants() {
    const { history, status } = await call("cluster show", { cluster_id });
    expect(history.filter(({ from, to }) => !canMove(from, to))).toEqual([]);
    expect([...history.map(({ from }) => from), status]).toEqual(["clustered", ...history.map(({ to }) => to)]);
    expect((await sql`select * from takeovers`.execute(db)).rows).toEqual([]);
    expect(
      (await db.selectFrom("attempts").select("attempt_id").where("status", "=", "running").execute()).length,
    ).toBeLessThan(2);
    const keys = loop.calls("sender").map(({ idempotency_key }) => idempotency_key);
    expect(keys).toEqual([...new Set(keys)]);
    if (keys.length > 0) expect(history.map(({ to }) => to)).toContain("verified");
  }
  return { ...loop, commands, frozen, checkInvariants };
}

// Purely random commands would seldom get past triage, so random ones are dealt in between those of the main path.
const MAIN_PATH = ["accept", "run", "merge", "tag", "run", "approve", "run"];
const OTHERS = [...MAIN_PATH, "thaw", "jump", "spoil", "defer", "cancel", "claim", "submit", "policy", "reopen"];
const step = (...names: string[]) => fc.tuple(fc.constantFrom(...names), fc.nat(14));
const fault = fc.tuple(step("crash", "freeze"), step("jump", "jump", "run"));
const detour = fc.oneof(fault, fault, fc.array(step(...OTHERS), { maxLength: 2 }));
const walks = fc
  .tuple(...MAIN_PATH.map((name) => detour.map((steps) => [...steps, [name, 0] as const])))
  .map((legs) => legs.flat());

test("random commands, crashes and clock jumps cause no illegal move, second lease holder or second reply", async () => {
  let replies = 0;
  const property = fc.asyncProperty(walks, async (walk) => {
    const { commands, frozen, checkInvariants, calls } = await world();
    for (const [name, n] of walk) {
      await (async () => commands[name](n))().catch(expected);
      await checkInvariants();
    }
    while (frozen.length > 0) await commands.thaw();
    await checkInvariants();
    replies += calls("sender").length;
  });
  const { HEARSAY_SEED = 1, HEARSAY_WALKS = ON_POSTGRESQL ? 2 : 6 } = process.env;
  await fc.assert(property, { seed: Number(HEARSAY_SEED), numRuns: Number(HEARSAY_WALKS), endOnFailure: true });
  expect(replies).toBeGreaterThan(0);
}, 900_000);
