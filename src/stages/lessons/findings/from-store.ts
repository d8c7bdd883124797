import type { LinkedFinding } from "../../../core/records/lesson-review.ts";
import { oneLine } from "../../../core/text.ts";
import { findPrivateQuotes } from "../../../domain/reports/private-quotes.ts";
import { CLOSING_TAKEN_BACK } from "../../../store/moves.ts";
import { rowsWhere } from "../../../store/rows.ts";
import type { Db } from "../../../store/schema.ts";
import { listIncidents } from "../incidents.ts";
import { findInTask, newFinding } from "./from-task.ts";

/** The findings in Hearsay's own records. Every review reads them all, since a finding's fix may land later. */
export async function findInStore(db: Db): Promise<LinkedFinding[]> {
  const findings = await findInIncidents(db);
  for await (const finding of findInReopenings(db)) findings.push(finding);
  for (const task of await db.selectFrom("tasks").selectAll().execute())
    for await (const finding of findInTask(db, task)) findings.push(finding);
  return findings;
}

async function findInIncidents(db: Db): Promise<LinkedFinding[]> {
  const incidents = await listIncidents(db);
  const typed = incidents.flatMap(({ task_id, summary, link }) => (task_id ? [] : [summary, link ?? ""]));
  const quoting = await findPrivateQuotes(db, typed);
  return incidents.map(({ incident_id, task_id, summary, link, faulty, fix, files, happened_at }) =>
    newFinding("bad_merge", task_id ? "rollback" : "incident", incident_id, {
      summary: quoting.has(summary) ? `Incident ${incident_id}, whose summary is not public` : oneLine(summary, 300),
      subject: task_id ?? incident_id,
      failing_run: quoting.has(link ?? "") ? null : link,
      faulty,
      fix,
      files,
      happened_at,
    }),
  );
}

async function* findInReopenings(db: Db): AsyncGenerator<LinkedFinding> {
  const reopenings = await rowsWhere(db, "moves", { to: "reopened" })
    .selectAll()
    .where("reason", "<>", CLOSING_TAKEN_BACK)
    .orderBy("sequence")
    .execute();
  for (const { sequence, cluster_id, at } of reopenings) {
    const fixes = await db
      .selectFrom("tasks")
      .innerJoin("moves", "moves.task_id", "tasks.task_id")
      .innerJoin("attempts", "attempts.task_id", "tasks.task_id")
      .select(["tasks.task_id", "landed", "moves.sequence", "attempt_id", "files"])
      .where("tasks.cluster_id", "=", cluster_id)
      .where("landed", "is not", null)
      .where("moves.to", "=", "release_ready")
      .orderBy("moves.sequence")
      .orderBy("attempts.number")
      .execute();
    const before = fixes.findLast((fix) => fix.sequence < sequence);
    const after = fixes.findLast((fix) => fix.sequence > sequence);
    const [kind, pattern] = before ? (["bad_merge", "reopened"] as const) : (["rework", "closed_too_soon"] as const);
    yield newFinding(kind, pattern, `${cluster_id} ${sequence}`, {
      summary: `${cluster_id} was reopened after ${before ? `the fix of ${before.task_id}` : "it was closed with no fix"}`,
      subject: before?.task_id ?? cluster_id,
      files: before?.files ?? [],
      faulty: before?.landed ?? null,
      fix: after?.landed ?? null,
      passing_run: after?.attempt_id ?? null,
      happened_at: at,
    });
  }
}
