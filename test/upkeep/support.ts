import { createHash } from "node:crypto";
import { join } from "node:path";
import { sql } from "kysely";
import type { TestProject } from "../support/project.ts";
import { folder } from "../support/repository.ts";

export const DAY_MS = 86_400_000;

export const newFile = (name = "saved") => join(folder(), name);

export const reports = (from: number, to: number, padding = "") =>
  Array.from({ length: to - from }, (_, at) => ({
    source: "forum",
    source_id: `${from + at}`,
    author: `user-${from + at}`,
    title: `Export ${from + at} crashes 匯出 🙂`,
    body: `Bug: saving note ${from + at} fails with "an error".\n\u2028\\ ${padding}`,
  }));

/** Every row of every table, read without the code under test. */
export async function everyRow({ session }: Pick<TestProject, "session">, without: string[] = []) {
  const opened = session();
  const { db } = (await opened.project()).store;
  const tables: Record<string, string[]> = {};
  for (const { name } of await db.introspection.getTables()) {
    if (["migrations", ...without].includes(name)) continue;
    const { rows } = await sql`select * from ${sql.id(name)}`.execute(db);
    const plain = (_: string, value: unknown) =>
      value instanceof Uint8Array ? Buffer.from(value).toString("hex") : value;
    tables[name] = rows.map((row) => JSON.stringify(row, plain)).sort();
  }
  await opened.close();
  return tables;
}

/** An export with a true checksum, whatever its lines hold. */
export function sealed(lines: object[]) {
  const text = lines.map((line) => `${JSON.stringify(line)}\n`).join("");
  return `${text}${JSON.stringify({ sha256: createHash("sha256").update(text).digest("hex") })}\n`;
}

export const ON_SQLITE = { databaseUrl: "" };
