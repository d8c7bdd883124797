// The baseline for `import`: parses a JSON Lines file and inserts it into the `signals` table of the project's store,
// with one prepared statement and the store's own settings. Nothing is checked, redacted, screened or grouped.
import { hash } from "node:crypto";
import { createReadStream } from "node:fs";
import { createInterface } from "node:readline";
import { DatabaseSync } from "@photostructure/sqlite";

const BATCH_ROWS = 500;
const GIVEN = ["signal_id", "source", "source_scope", "source_id", "thread", "created_at", "title", "verbatim_excerpt"];
const FRESH = { status: "'observed'", needs_grouping: "1" };

const database = new DatabaseSync(".hearsay/hearsay.db");
database.exec(`pragma synchronous = full; pragma foreign_keys = on; pragma secure_delete = on;
  pragma cache_size = -48000; pragma wal_autocheckpoint = 16000; pragma temp_store = memory`);
const blank = database
  .prepare(`select name from pragma_table_info('signals') where "notnull" and dflt_value is null`)
  .all()
  .map(({ name }) => name)
  .filter((name) => !GIVEN.includes(name));
const insert = database.prepare(
  `insert into signals (${[...GIVEN, ...blank].map((name) => `"${name}"`)})
  values (${[...GIVEN.map(() => "?"), ...blank.map((name) => FRESH[name] ?? "0")]})`,
);

let rows = 0;
database.exec("begin");
for await (const line of createInterface({ input: createReadStream(process.argv[2]) })) {
  const { source, source_scope, source_id, created_at, title, body } = JSON.parse(line);
  const signal_id = `s-${hash("sha256", source_id).slice(0, 14)}`;
  insert.run(signal_id, source, source_scope, source_id, source_id, created_at, title, body);
  if (++rows % BATCH_ROWS === 0) database.exec("commit; begin");
}
database.exec("commit");
database.close();
