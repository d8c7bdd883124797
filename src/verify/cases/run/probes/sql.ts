import type { QueryConfig } from "pg";
import type { SqlQuery } from "../../../../core/cases/expectation.ts";
import { lastLines } from "../../../../core/text.ts";
import { packageFile } from "../../../../system/package-files.ts";
import { describeEnding, runProcess } from "../../../../system/process.ts";
import { Timeout, withTimeout } from "../poll.ts";
import { type Evidence, type RunningCase, toText } from "../running-case.ts";
import { expandUrl, expandVariables, requireHandle } from "../variables.ts";
import { existingFile } from "./file.ts";

const MAX_ROWS = 10_000;
const QUOTED_OR_PARAMETER =
  /'[^']*'|"[^"]*"|--.*|\/\*[\s\S]*?(?:\*\/|$)|(\$HEARSAY_HANDLE\b|\$\{HEARSAY_HANDLE\}|\$1\b)/g;

type Row = Record<string, unknown>;

/** A result of one cell is compared as that cell's text. JSON paths and schemas always see the list of rows. */
export async function probeSql(
  running: RunningCase,
  { database, query }: SqlQuery,
  timeoutMs: number,
): Promise<Evidence> {
  const values: string[] = [];
  const text = query.replace(QUOTED_OR_PARAMETER, (written, parameter?: string) => {
    if (!parameter) return written;
    values[0] = requireHandle(running);
    return "$1";
  });
  const rows = /^postgres(ql)?:\/\//.test(expandVariables(running, database))
    ? await queryPostgres(expandUrl(running, database), text, values, timeoutMs)
    : await querySqlite(await existingFile(running, database), text, values, timeoutMs);
  if (rows.length === 0) throw new Error("the query found no row");
  if (rows.length > MAX_ROWS) throw new Error("the query found more than the limit of 10,000 rows");
  const cells = rows.flatMap((row) => Object.values(row));
  return { text: toText(cells.length === 1 ? cells[0] : rows), json: rows };
}

/** The query runs in a separate process, because killing that is the only way to interrupt SQLite. */
async function querySqlite(file: string, text: string, values: string[], timeoutMs: number): Promise<Row[]> {
  const result = await runProcess({
    argv: [process.execPath, packageFile("runtime/cases/sqlite.mjs")],
    input: JSON.stringify({ file, text, values, maxRows: MAX_ROWS }),
    cwd: "/",
    env: process.env,
    timeoutMs,
  });
  if (result.exitCode === 0) return JSON.parse(result.stdout);
  if (result.ending === "timed_out") throw new Timeout("the query ran out of time");
  throw new Error(result.exitCode === null ? `the query ${describeEnding(result)}` : lastLines(result.log, 1));
}

async function queryPostgres(url: string, text: string, values: string[], timeoutMs: number): Promise<Row[]> {
  const { Client, types } = await import("pg");
  const { BOOL, INT2, INT4, INT8, FLOAT4, FLOAT8, JSON: JSON_TEXT, JSONB } = types.builtins;
  const client = new Client({ connectionString: url, connectionTimeoutMillis: timeoutMs });
  client.on("error", () => {});
  // Dates and decimals stay as the server writes them.
  const getTypeParser = (type: number): ((value: string) => unknown) => {
    if (type === INT8) return (value) => (Number.isSafeInteger(Number(value)) ? Number(value) : value);
    return [BOOL, INT2, INT4, FLOAT4, FLOAT8, JSON_TEXT, JSONB].includes(type) ? types.getTypeParser(type) : String;
  };
  // The extended protocol takes one statement only, so none can end the transaction and then write.
  const query: QueryConfig & { queryMode: string } = { text, values, queryMode: "extended", types: { getTypeParser } };
  const ask = async (): Promise<Row[]> => {
    await client.connect();
    // After its first SELECT a transaction can no longer be made writable. It is never committed.
    await client.query(
      `BEGIN READ ONLY; SET LOCAL statement_timeout = ${Math.ceil(timeoutMs)}; SET LOCAL TIME ZONE 'UTC'; SELECT 1`,
    );
    return (await client.query<Row>(query)).rows;
  };
  return withTimeout(timeoutMs, ask()).finally(() => void client.end().catch(() => {}));
}
