import { setTimeout as sleep } from "node:timers/promises";
import type { CompiledQuery, DatabaseConnection, QueryResult, TransactionSettings } from "kysely";
import type { QueryArrayResult } from "pg";
import { broken, codeOf } from "../../core/errors.ts";
import { type Clock, systemClock } from "../../system/clock.ts";
import { encodeValue, rowDecoder, type StoredValue } from "../columns.ts";
import type { Address } from "./address.ts";
import { connect, type ServerSession } from "./connect.ts";
import { explainError, isRefusal, unavailable } from "./errors.ts";

/** "hearsay" in ASCII. Whoever writes holds this lock, so transactions run one after another, as in SQLite. */
const WRITE_LOCK = 0x68656172736179n;
const BEGIN_WRITING = `begin isolation level read committed; select pg_advisory_xact_lock(${WRITE_LOCK})`;
const BEGIN_READING = "begin isolation level repeatable read read only";
const CHANNEL = "hearsay_changed";
const SERVER_TIME = "cast(extract(epoch from clock_timestamp()) * 1000 as bigint)";
const WRITE =
  /^\s*(insert|update|delete|truncate|create|alter|drop)\b|^\s*with\b[\s\S]*\b(insert into|update|delete from) /i;
const RECONNECT_LIMIT_MS = 10_000;

/** A connection that is made again after it drops. Only what cannot have changed anything is sent twice. */
export class PostgresConnection implements DatabaseConnection {
  readonly #address: Address;
  readonly #clock: Clock;
  #session?: ServerSession;
  #listening?: ServerSession;
  #transaction?: { session: ServerSession; wrote: boolean };
  #changes = 0;
  #closed = false;

  constructor(address: Address, clock: Clock) {
    this.#address = address;
    this.#clock = clock;
  }

  async executeQuery<Row>(query: CompiledQuery): Promise<QueryResult<Row>> {
    const isWrite = WRITE.test(query.sql);
    if (isWrite && !this.#transaction) return this.#writeAlone(query);
    const run = (session: ServerSession): Promise<QueryArrayResult> => {
      // A clock that was passed in stands for the server's too.
      const now = this.#clock === systemClock ? SERVER_TIME : `cast(${this.#clock().getTime()} as bigint)`;
      return this.#send(session, query.sql.replaceAll("now_ms()", now), query.parameters.map(encodeValue));
    };
    const { fields, rows, rowCount } = await (this.#transaction
      ? run(this.#transaction.session)
      : this.#repeatable(run));
    if (this.#transaction && isWrite && rowCount !== 0) this.#transaction.wrote = true;
    if (fields.length === 0) return { rows: [], numAffectedRows: BigInt(rowCount ?? 0) };
    return { rows: rows.map(rowDecoder(fields.map(({ name }) => name))) as Row[] };
  }

  async *streamQuery<Row>(query: CompiledQuery): AsyncIterableIterator<QueryResult<Row>> {
    yield await this.executeQuery(query);
  }

  /** A transaction that only reads sees one snapshot, and keeps nobody waiting. */
  begin({ accessMode }: TransactionSettings = {}): Promise<void> {
    return this.#repeatable(async (session) => {
      this.#transaction = { session, wrote: false };
      await this.#send(session, accessMode === "read only" ? BEGIN_READING : BEGIN_WRITING).catch(async (error) => {
        await this.rollback();
        throw error;
      });
    });
  }

  async commit(): Promise<void> {
    if (!this.#transaction) return;
    const { session, wrote } = this.#transaction;
    const { command } = await this.#send(session, wrote ? `notify ${CHANNEL}; commit` : "commit");
    this.#transaction = undefined;
    if (command === "ROLLBACK") throw new Error("PostgreSQL rolled the transaction back after an earlier error.");
  }

  async rollback(): Promise<void> {
    const session = this.#transaction?.session;
    this.#transaction = undefined;
    // A dropped connection has rolled back already, and the first error is the one to report.
    if (session) await this.#send(session, "rollback").catch(() => {});
  }

  /** Counts the commits of other connections. A new connection counts too, since it may have missed some. */
  changes(): Promise<number> {
    return this.#repeatable(async (session) => {
      if (this.#listening !== session) {
        this.#listening = session;
        this.#changes++;
        session.client.on("notification", ({ processId }) => {
          if (processId !== session.pid) this.#changes++;
        });
      }
      await this.#send(session, `listen ${CHANNEL}`);
      return this.#changes;
    });
  }

  async close(): Promise<void> {
    this.#closed = true;
    await this.#session?.client.end().catch(() => {});
  }

  async #writeAlone<Row>(query: CompiledQuery): Promise<QueryResult<Row>> {
    await this.begin();
    try {
      const result = await this.executeQuery<Row>(query);
      await this.commit();
      return result;
    } finally {
      await this.rollback();
    }
  }

  async #repeatable<Result>(work: (session: ServerSession) => Promise<Result>): Promise<Result> {
    const session = await this.#open();
    return work(session).catch(async (error: unknown) => {
      if (!session.ended) throw error;
      return work(await this.#open());
    });
  }

  /** The first connection fails at once. A later one waits for a server that is restarting. */
  async #open(): Promise<ServerSession> {
    const deadline = performance.now() + (this.#session ? RECONNECT_LIMIT_MS : 0);
    while (!this.#closed) {
      if (this.#session && !this.#session.ended) return this.#session;
      try {
        this.#session = await connect(this.#address);
      } catch (error) {
        const known = explainError(this.#address, error);
        if (known || performance.now() >= deadline) throw known ?? unavailable(this.#address, error);
        await sleep(100 + Math.random() * 200);
      }
    }
    await this.close();
    throw broken("store_closed", "The store has been closed.", "Open it again.");
  }

  async #send(session: ServerSession, text: string, values: StoredValue[] = []): Promise<QueryArrayResult> {
    try {
      return await session.client.query({ text, values, rowMode: "array" });
    } catch (error) {
      if (isRefusal(error)) throw explainError(this.#address, error) ?? error;
      session.ended ??= error;
      session.client.end().catch(() => {});
      throw unavailable(this.#address, codeOf(error) ? error : session.ended);
    }
  }
}
