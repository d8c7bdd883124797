import { sql } from "kysely";
import { expect, onTestFinished, test } from "vitest";
import { createAtFormat } from "../../src/store/layout.ts";
import { FORMAT } from "../../src/store/migrate.ts";
import type { Db } from "../../src/store/schema.ts";
import { packageFile } from "../../src/system/package-files.ts";

const HEADER = `-- The store's tables at format ${FORMAT}, in SQLite's spelling. \`npm run snapshots\` writes this file from the migrations.`;

interface Column {
  name: string;
  type: string;
  notnull: number;
  dflt_value: string | null;
  pk: number;
}

/** Built from pragmas, because the text that SQLite keeps for an altered table depends on its version. */
async function dumpTable(db: Db, table: string): Promise<string> {
  const columns = await sql<Column>`select * from pragma_table_info(${table}) order by cid`.execute(db);
  const links = await sql<{ from: string; table: string; to: string | null }>`
    select * from pragma_foreign_key_list(${table})`.execute(db);
  const unique = await sql<{ key: string; name: string }>`
    select list.name as key, info.name from pragma_index_list(${table}) list, pragma_index_info(list.name) info
    where origin = 'u' order by list.name, seqno`.execute(db);
  const indexes = await sql<{ sql: string }>`
    select sql from sqlite_schema where type = 'index' and tbl_name = ${table} and sql is not null order by name`.execute(
    db,
  );

  const lines = columns.rows.map(({ name, type, notnull, dflt_value }) => {
    const link = links.rows.find(({ from }) => from === name);
    const reference = link && `references ${link.table}${link.to ? ` (${link.to})` : ""}`;
    const parts = [
      `"${name}"`,
      type.toLowerCase(),
      notnull && "not null",
      dflt_value && `default ${dflt_value}`,
      reference,
    ];
    return parts.filter(Boolean).join(" ");
  });
  const list = (parts: Array<{ name: string }>) => parts.map(({ name }) => name).join(", ");
  const primary = columns.rows.filter(({ pk }) => pk > 0).sort((a, b) => a.pk - b.pk);
  if (primary.length > 0) lines.push(`primary key (${list(primary)})`);
  for (const key of new Set(unique.rows.map((row) => row.key)))
    lines.push(`unique (${list(unique.rows.filter((row) => row.key === key))})`);
  return [
    `create table ${table} (\n  ${lines.join(",\n  ")}\n);`,
    ...indexes.rows.map((index) => `${index.sql.replace(/\s+/g, " ").toLowerCase()};`),
  ].join("\n");
}

test("schema.sql is what the migrations give", async () => {
  const db = await createAtFormat(":memory:", FORMAT);
  onTestFinished(() => db.destroy());
  const tables = await sql<{ name: string }>`
    select name from sqlite_schema where type = 'table' and name not like 'sqlite%' order by name`.execute(db);
  const blocks = [HEADER];
  for (const { name } of tables.rows) blocks.push(await dumpTable(db, name));
  await expect(`${blocks.join("\n\n")}\n`, "run `npm run snapshots`").toMatchFileSnapshot(
    packageFile("test/compatibility/schema.sql"),
  );
});
