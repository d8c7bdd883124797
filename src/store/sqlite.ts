import { setTimeout as sleep } from "node:timers/promises";
import {
  CompiledQuery,
  type DatabaseConnection,
  type Dialect,
  type Driver,
  type QueryResult,
  SqliteAdapter,
  SqliteIntrospector,
  SqliteQueryCompiler,
  sql,
  type TransactionSettings,
  type UnknownRow,
} from "kysely";
import type { HearsayError } from "../core/errors.ts";
import type { Clock } from "../system/clock.ts";
import { type Backend, storeBusy } from "./backend.ts";
import { encodeValue, rowDecoder, type StoredValue } from "./columns.ts";
import { MIGRATIONS_TABLE } from "./migrations/migration.ts";
import type { Db } from "./schema.ts";
import { shareConnection } from "./single-connection.ts";
import { isBusy, sqliteFault } from "./sqlite-errors.ts";

const BUSY_LIMIT_MS = 120_000;
const CACHED_STATEMENTS = 200;
// Earlier versions can damage a write-ahead log that several processes share.
const OLDEST_SAFE_SQLITE = "3.51.3";

interface Statement {
  columns(): Array<{ name: string }>;
  setReturnArrays(enabled: boolean): void;
  all(...values: StoredValue[]): unknown[][];
  run(...values: StoredValue[]): { changes: number | bigint };
}

/** The part of `node:sqlite` that Hearsay uses. */
interface Database {
  prepare(sql: string): Statement;
  function(name: string, body: () => number): void;
  close(): void;
}

async function openDatabase(file: string): Promise<Database> {
  const isSafe = (process.versions.sqlite ?? "0").localeCompare(OLDEST_SAFE_SQLITE, "en", { numeric: true }) >= 0;
  // On Node 22 the built-in module prints a warning each time it is loaded.
  const isStable = Number.parseInt(process.versions.node, 10) >= 24;
  const module = isSafe && isStable ? "node:sqlite" : "@photostructure/sqlite";
  const { DatabaseSync }: { DatabaseSync: new (file: string) => Database } = await import(module);
  return new DatabaseSync(file);
}

interface Prepared {
  statement: Statement;
  /** How many columns its rows have; none, if it returns no rows. */
  width: number;
  decode(values: unknown[]): UnknownRow;
}

function describe(statement: Statement): Prepared {
  const columns = statement.columns().map(({ name }) => name);
  return { statement, width: columns.length, decode: rowDecoder(columns) };
}

class SqliteConnection implements DatabaseConnection {
  readonly database: Database;
  readonly #statements = new Map<string, Prepared>();
  readonly #file: string;
  #transaction?: { fault?: HearsayError };

  constructor(database: Database, file: string) {
    this.database = database;
    this.#file = file;
  }

  async begin({ accessMode }: TransactionSettings): Promise<void> {
    // A deferred transaction that reads first fails outright when another process writes in between.
    await this.executeQuery(CompiledQuery.raw(accessMode === "read only" ? "begin deferred" : "begin immediate"));
    this.#transaction = {};
  }

  async commit(): Promise<void> {
    await this.executeQuery(CompiledQuery.raw("commit"));
    this.#transaction = undefined;
  }

  async rollback(): Promise<void> {
    this.#transaction = undefined;
    // After a full disk SQLite has rolled back already, and the first error is the one to report.
    await this.executeQuery(CompiledQuery.raw("rollback")).catch(() => {});
  }

  /** Waits for another process's write here and not inside SQLite, so that timers and Ctrl-C keep working. */
  async executeQuery<Row>(query: CompiledQuery): Promise<QueryResult<Row>> {
    // The fault may have ended the transaction, and what follows must not be committed by itself.
    if (this.#transaction?.fault) throw this.#transaction.fault;
    const deadline = performance.now() + BUSY_LIMIT_MS;
    while (performance.now() < deadline) {
      try {
        return this.#execute(query) as QueryResult<Row>;
      } catch (error) {
        const fault = sqliteFault(this.#file, error);
        if (fault && this.#transaction) this.#transaction.fault = fault;
        if (!isBusy(error)) throw fault ?? error;
        await sleep(1 + Math.random() * 10);
      }
    }
    throw storeBusy();
  }

  #execute({ sql, parameters }: CompiledQuery): QueryResult<UnknownRow> {
    let prepared = this.#statements.get(sql);
    if (!prepared) {
      prepared = describe(this.database.prepare(sql));
      prepared.statement.setReturnArrays(true);
      if (this.#statements.size >= CACHED_STATEMENTS) this.#statements.clear();
      this.#statements.set(sql, prepared);
    }
    const values = parameters.map(encodeValue);
    const { statement, width } = prepared;
    if (width === 0) return { rows: [], numAffectedRows: BigInt(statement.run(...values).changes) };
    const rows = statement.all(...values);
    // After a migration, `select *` has other columns than when it was prepared.
    if (rows[0] && rows[0].length !== width) Object.assign(prepared, describe(statement));
    return { rows: rows.map(prepared.decode) };
  }

  async *streamQuery<Row>(query: CompiledQuery): AsyncIterableIterator<QueryResult<Row>> {
    yield await this.executeQuery(query);
  }
}

function sqliteDriver(connection: SqliteConnection): Driver {
  const run = async (sql: string): Promise<void> => void (await connection.executeQuery(CompiledQuery.raw(sql)));
  return {
    async init() {
      await run("pragma journal_mode = wal");
      // A `sending` mark has to outlive a power cut, or a reply could go out twice.
      await run("pragma synchronous = full");
      await run("pragma foreign_keys = on");
      // Erased text must not linger in free pages.
      await run("pragma secure_delete = on");
      // Ids are random, so a large batch touches most pages of every index: keep them at hand, and copy them seldom.
      await run("pragma cache_size = -48000");
      await run("pragma wal_autocheckpoint = 16000");
      await run("pragma temp_store = memory");
    },
    ...shareConnection(connection),
    beginTransaction: (_, settings) => connection.begin(settings),
    commitTransaction: () => connection.commit(),
    rollbackTransaction: () => connection.rollback(),
    destroy: async () => connection.database.close(),
  };
}

async function sqliteDialect(file: string, clock: Clock): Promise<Dialect> {
  const database = await openDatabase(file);
  database.function("now_ms", () => clock().getTime());
  return {
    createDriver: () => sqliteDriver(new SqliteConnection(database, file)),
    createAdapter: () => new SqliteAdapter(),
    createQueryCompiler: () => new SqliteQueryCompiler(),
    createIntrospector: (db) => new SqliteIntrospector(db),
  };
}

async function dropOldCopies(db: Db): Promise<void> {
  await sql`pragma wal_checkpoint(truncate)`.execute(db);
}

export async function sqliteBackend(file: string, clock: Clock): Promise<Backend> {
  return {
    kind: "sqlite",
    dialect: await sqliteDialect(file, clock),
    spelling: { sequence: "integer primary key autoincrement", binary: "blob", adapt: (statement) => statement },
    prepare: async (db) => void (await sql.raw(MIGRATIONS_TABLE).execute(db)),
    dropOldCopies,
    async rewrite(db) {
      await sql`vacuum`.execute(db);
      await dropOldCopies(db);
    },
    version: async (db) =>
      (await sql<{ data_version: number }>`pragma data_version`.execute(db)).rows[0]?.data_version ?? 0,
  };
}
