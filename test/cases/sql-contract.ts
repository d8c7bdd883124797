import { sees } from "./run-support.ts";

export const TABLE =
  "CREATE TABLE jobs (id text, state text, size bigint); INSERT INTO jobs VALUES ('o''hara', 'done', 3)";
export const handle = "job=(.+)";
export const ENDLESS = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i FROM n) SELECT count(*) FROM n";

/** What holds on either database. Each query in `writes` has to be refused. */
export function contract(database: string, writes: string[]) {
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
