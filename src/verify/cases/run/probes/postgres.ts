import type { QueryConfig } from "pg";
import { within } from "../poll.ts";

export type Row = Record<string, unknown>;

export async function queryPostgres(url: string, text: string, values: string[], timeoutMs: number): Promise<Row[]> {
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
  return within(timeoutMs, ask()).finally(() => void client.end().catch(() => {}));
}
