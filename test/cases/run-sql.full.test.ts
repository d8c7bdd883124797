import { chmodSync, mkdtempSync, realpathSync, rmSync } from "node:fs";
import { expect, test } from "vitest";
import { installed } from "../support/counterparts.ts";
import { run } from "./run-support.ts";
import { contract, handle, TABLE } from "./sql-contract.ts";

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
