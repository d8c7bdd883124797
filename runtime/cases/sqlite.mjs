// Answers one query on a read-only connection: the request is JSON on stdin, and the rows are JSON on stdout.
import { json } from "node:stream/consumers";

const { file, text, values, maxRows } = await json(process.stdin);

function bigIntToJson(_, value) {
  if (typeof value === "bigint") return Number.isSafeInteger(Number(value)) ? Number(value) : String(value);
  return value;
}

try {
  const { DatabaseSync } = await import("@photostructure/sqlite");
  const database = new DatabaseSync(file, { readOnly: true });
  database.exec("PRAGMA query_only = ON; PRAGMA busy_timeout = 5000");
  const statement = database.prepare(text);
  // VACUUM INTO and ATTACH make files even on such a connection. Neither has columns.
  if (statement.columns().length === 0) throw new Error("the connection is read-only, and this is not a query");
  statement.setReadBigInts(true);
  // SQLite takes a parameter that nobody binds for NULL, and would answer another question than was meant.
  if (values.length === 0 && statement.expandedSQL !== statement.sourceSQL)
    throw new Error("the only parameter that a query can have is $HEARSAY_HANDLE");
  const rows = [];
  for (const row of statement.iterate(...values.map(($1) => ({ $1 })))) if (rows.push(row) > maxRows) break;
  console.log(JSON.stringify(rows, bigIntToJson));
} catch (error) {
  console.error(error.message);
  process.exitCode = 1;
}
