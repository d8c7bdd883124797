import { readdirSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "@photostructure/sqlite";
import { expect, test } from "vitest";
import { realSandbox } from "../support/counterparts.ts";
import { folderWith, run, sees } from "./run-support.ts";
import { contract, handle, TABLE } from "./sql-contract.ts";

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
