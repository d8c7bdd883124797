import { type DatabaseConnection, type Dialect, Kysely, sql } from "kysely";
import { mayReach, type Visibility } from "../../core/records/signal.ts";
import type { Db, Tables } from "../schema.ts";
import type { Store } from "../store.ts";
import { conditionsFor, inSchema, type LowClearance, REAL } from "./conditions.ts";
import { type Rule, rulesFor } from "./rules.ts";

const READ = /^\s*(?:(with(?:\s+recursive)?)\s|(?=select\b))/i;
const NO_ROWS: Rule = { rows: "1 = 0" };

/** For each view, the whole store behind it and its clearance. */
const origins = new WeakMap<Db, { whole: Db; clearance: LowClearance }>();
const views = new WeakMap<Db, Partial<Record<LowClearance, Db>>>();

/**
 * The store as a reader with this clearance may see it. Each statement gets a `with` clause that replaces its tables by
 * their permitted rows, so searches, counts and pages are right without knowing of clearances. Writes are dropped,
 * since what was derived from some of the records must not replace what was derived from all.
 */
export async function clearedStore(store: Store, clearance: Visibility): Promise<Store> {
  const origin = origins.get(store.db);
  if (clearance === "private" || (origin && mayReach(origin.clearance, clearance))) return store;
  const whole = origin?.whole ?? store.db;
  const made = views.get(whole) ?? {};
  views.set(whole, made);
  // Only a finished view is kept, so that a connection which fails now is tried again by the next call.
  made[clearance] ??= await clearedDb(whole, clearance);
  const db = made[clearance];
  origins.set(db, { whole, clearance });
  return { ...store, db, transaction: (work) => work(db), close: async () => {} };
}

/** Whether the reader may see every report that the problem holds or has held. `db` is the whole store. */
export async function seesWhole(db: Db, clearance: Visibility, cluster_id: string): Promise<boolean> {
  if (clearance === "private") return true;
  const whole = sql.raw(inSchema(conditionsFor(clearance).whole("asked.id")));
  const { rows } = await sql`select 1 from (select ${cluster_id} as id) asked where ${whole}`.execute(db);
  return rows.length > 0;
}

async function clearedDb(whole: Db, clearance: LowClearance): Promise<Db> {
  const rules: Partial<Record<string, Rule>> = rulesFor(clearance);
  const standIns = new Map<string, string>();
  for (const { name, columns, schema = "main" } of await whole.introspection.getTables()) {
    const { rows = "1 = 1", columns: replaced = {} } = rules[name] ?? NO_ROWS;
    const list = columns.map((column) => `${replaced[column.name] ?? `r."${column.name}"`} as "${column.name}"`);
    standIns.set(
      name,
      inSchema(
        `"${name}" as not materialized (select ${list.join(", ")} from ${REAL}."${name}" r where ${rows})`,
        schema,
      ),
    );
  }
  return rewriting(whole, (statement) => {
    const read = READ.exec(statement);
    if (!read) return undefined;
    const used = [...new Set(statement.toLowerCase().match(/\w+/g))].flatMap((word) => standIns.get(word) ?? []);
    if (used.length === 0) return statement;
    const [opening, own] = read;
    return `${own ?? "with"} ${used.join(", ")}${own ? "," : ""} ${statement.slice(opening.length)}`;
  });
}

/** A database that rewrites each statement and runs it on `whole`. One that is rewritten to undefined is skipped. */
function rewriting(whole: Db, rewrite: (statement: string) => string | undefined): Db {
  const connection: DatabaseConnection = {
    async executeQuery(query) {
      const statement = rewrite(query.sql);
      return statement ? whole.executeQuery<never>({ ...query, sql: statement }) : { rows: [], numAffectedRows: 0n };
    },
    async *streamQuery(query) {
      yield await this.executeQuery(query);
    },
  };
  const nothing = async (): Promise<void> => {};
  const executor = whole.getExecutor();
  const dialect: Dialect = {
    createAdapter: () => executor.adapter,
    createQueryCompiler: () => executor,
    createIntrospector: () => whole.introspection,
    createDriver: () => ({
      acquireConnection: async () => connection,
      init: nothing,
      releaseConnection: nothing,
      beginTransaction: nothing,
      commitTransaction: nothing,
      rollbackTransaction: nothing,
      destroy: nothing,
    }),
  };
  return new Kysely<Tables>({ dialect });
}
