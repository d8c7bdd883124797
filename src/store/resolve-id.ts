import { sql } from "kysely";
import { invalid, notFound } from "../core/errors.ts";
import type { Db } from "./schema.ts";

const RECORDS = {
  signals: { column: "signal_id", noun: "signal", command: "signal list" },
  clusters: { column: "cluster_id", noun: "problem", command: "cluster list" },
  tasks: { column: "task_id", noun: "task", command: "task list" },
  outbox: { column: "outbox_id", noun: "outbox item", command: "outbox list" },
  candidates: { column: "candidate_id", noun: "case or candidate", command: "case list" },
  proposals: { column: "proposal_id", noun: "proposal", command: "proposal list --all" },
  lesson_findings: { column: "finding_id", noun: "finding", command: "lesson findings" },
} as const;

const SHORTEST_PREFIX = 4;

/** The full id for what a person typed: the id itself or, as with git, a start that only one id has. */
export async function resolveId(db: Db, table: keyof typeof RECORDS, typed: string): Promise<string> {
  const { column, noun, command } = RECORDS[table];
  const id = sql.ref(column);
  const { rows } = await sql<{ id: string }>`
    select ${id} as id from ${sql.table(table)} where ${id} >= ${typed} order by ${id} limit 2`.execute(db);
  if (rows[0]?.id === typed) return typed;

  const [first, second] = typed.length < SHORTEST_PREFIX ? [] : rows.filter((row) => row.id.startsWith(typed));
  if (!first) throw notFound("not_found", `There is no ${noun} ${typed}.`, `\`hearsay ${command}\` shows the ids.`);
  if (second) throw invalid("ambiguous_id", `${typed} could be ${first.id} or ${second.id}.`, "Type more of the id.");
  return first.id;
}
