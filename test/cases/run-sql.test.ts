import { chmodSync, mkdtempSync, readdirSync, realpathSync, rmSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "@photostructure/sqlite";
import { expect, test } from "vitest";
import { installed, realSandbox } from "../support/counterparts.ts";
import { folderWith, run, sees } from "./run-support.ts";

const TABLE = "CREATE TABLE jobs (id text, state text, size bigint); INSERT INTO jobs VALUES ('o''hara', 'done', 3)";
const handle = "job=(.+)";
const ENDLESS = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i FROM n) SELECT count(*) FROM n";

/** What holds on either database. Each query in `writes` has to be refused. */
function contract(database: string, writes: string[]) {
  const asks = (query: string, assert: object, timeout?: string) => sees({ sql: { database, query }, timeout }, assert);
  const refused = ["UPDATE jobs SET state = 'lost' RETURNING state", ...writes];
  return {
    expects: [
      asks("SELECT state FROM jobs WHERE id = $HEARSAY_HANDLE", { equals: "done" }),
      asks("SELECT * FROM jobs WHERE id = $1 -- it's $1", {
        json_path: "$[0]",
        equals: { id: "o'hara", state: "done", size: 3 },
      }),
      asks("SELECT size FROM jobs", { equals: 4 }),
      asks("SELECT state FROM jobs WHERE id = '$1'", { equals: "" }),
      asks("SELECT count(*) FROM jobs WHERE id = ?", { equals: 0 }),
      asks(ENDLESS, { equals: 0 }, "300ms"),
      ...refused.map((query) => asks(query, { matches: "." })),
      asks("SELECT state FROM jobs", { equals: "done" }),
    ],
    verdicts: ["pass", "pass", "fail", ...Array(3 + refused.length).fill("unobserved"), "pass"],
  };
}

function withSqlite() {
  const root = folderWith();
  const database = new DatabaseSync(join(root, "app.db"));
  database.exec(TABLE);
  database.close();
  return root;
}

test("SQLite is read, with the handle bound, and never written", async () => {
  const root = withSqlite();
  const { expects, verdicts } = contract("app.db", [`VACUUM INTO '${root}/copy.db'`, "PRAGMA journal_mode = WAL"]);
  const result = await run({ trigger: { run: `echo "job=o'hara"`, handle }, expects }, { root });
  expect(result.verdicts).toEqual(verdicts);
  expect(readdirSync(root)).toEqual(["app.db"]);
});

test("SQLite is read in a sandbox, and a named column is redacted", async (context) => {
  const root = withSqlite();
  const expects = [sees({ sql: { database: "app.db", query: "SELECT id FROM jobs" } }, { contains: "hara" })];
  const result = await run(
    { expects, constraints: { redact: "id" } },
    { root, sandbox: await realSandbox(context, root) },
  );
  expect(result.expectations).toMatchObject([{ verdict: "pass", observed: "[redacted]" }]);
});

test("PostgreSQL is read, with the handle bound, and never written", async (context) => {
  const bin = installed(context, "postgresql/bin");
  // The server refuses to run as root, and no other user can enter the suite's own temporary folder.
  const root = mkdtempSync("/tmp/hearsay-postgresql-");
  context.onTestFinished(() => rmSync(root, { recursive: true, force: true, maxRetries: 3 }));
  chmodSync(root, 0o777);
  const user = process.getuid?.() === 0 ? "setpriv --reuid 65534 --regid 65534 --clear-groups" : "";
  const { expects, verdicts } = contract("$DATABASE", [
    "COMMIT; UPDATE jobs SET state = 'lost' RETURNING state",
    "WITH gone AS (DELETE FROM jobs RETURNING id) SELECT id FROM gone",
    "SELECT set_config('transaction_read_only', 'off', true)",
  ]);
  const server = `${user} $BIN/initdb -N -A trust -U app data && ${user} $BIN/postgres -D data -h 127.0.0.1 -k '' -p $DB_PORT`;
  const result = await run(
    {
      ports: ["DB_PORT"],
      env: { TABLE, BIN: realpathSync(bin), DATABASE: "postgres://app@127.0.0.1:$DB_PORT/postgres" },
      services: [{ run: server, ready: { log: "ready to accept connections", deadline: "2m" } }],
      trigger: { run: `$BIN/psql -q -c "$TABLE" "$DATABASE" && echo "job=o'hara"`, handle },
      expects,
    },
    { root },
  );
  expect(result.verdicts, result.log).toEqual(verdicts);
  expect(result.expectations[6]?.reason).toContain("read-only transaction");
});
