import pg from "pg";
import { blocked } from "../../core/errors.ts";
import type { Address } from "./address.ts";

/** Hearsay's tables keep out of the way of any others in the database. */
export const SCHEMA = "hearsay";

const CONNECT_LIMIT_MS = 10_000;

// The two limits that end a frozen or vanished client's transaction give way to any that the operator has set.
const SETTINGS = `set search_path = ${SCHEMA};
  set lock_timeout = '2min';
  set jit = off;
  set extra_float_digits = 3;
  set standard_conforming_strings = on;
  select set_config(name, '30s', false)
    from unnest(array['idle_in_transaction_session_timeout', 'tcp_user_timeout']) as name
    where current_setting(name) = '0';
  select set_config('synchronous_commit', 'on', false) where current_setting('synchronous_commit') = 'off';
  select current_setting('server_encoding') as encoding, pg_backend_pid() as pid`;

const { BOOL, BYTEA, INT8, NUMERIC } = pg.types.builtins;

/** Values come back as SQLite gives them. */
function valueTypes(): pg.CustomTypesConfig {
  const types = new pg.TypeOverrides();
  const bytes: (text: string) => Buffer = pg.types.getTypeParser(BYTEA);
  types.setTypeParser(INT8, Number);
  types.setTypeParser(NUMERIC, Number);
  types.setTypeParser(BOOL, (text) => Number(text === "t"));
  // A small Buffer is a slice of a shared one, at an offset where wider numbers cannot be read.
  types.setTypeParser(BYTEA, (text) => new Uint8Array(bytes(text)));
  return types;
}

export interface ServerSession {
  client: pg.Client;
  /** The server's process for this connection. */
  pid: number;
  /** Why it has ended, once it has. */
  ended?: unknown;
}

export async function connect({ url, name }: Address): Promise<ServerSession> {
  const client = new pg.Client({
    connectionString: url,
    fallback_application_name: "hearsay",
    connectionTimeoutMillis: CONNECT_LIMIT_MS,
    keepAlive: true,
    keepAliveInitialDelayMillis: CONNECT_LIMIT_MS,
    types: valueTypes(),
  });
  const session: ServerSession = { client, pid: 0 };
  // With no listener, a connection that drops while it is idle would end the process.
  client.on("error", (error) => {
    session.ended ??= error;
  });
  try {
    await client.connect();
    const [{ encoding, pid }] = [await client.query(SETTINGS)].flat().at(-1)?.rows ?? [];
    if (encoding === "UTF8") return Object.assign(session, { pid });
    throw blocked(
      "database_encoding",
      `The database at ${name} has the encoding ${encoding}, which cannot hold every report.`,
      "Make one with `createdb --encoding UTF8 --template template0`.",
    );
  } catch (error) {
    client.end().catch(() => {});
    throw error;
  }
}
