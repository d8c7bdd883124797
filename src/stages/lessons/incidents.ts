import type { Incident } from "../../core/records/lesson-review.ts";
import type { Actor } from "../../core/roles.ts";
import { shortCommit } from "../../core/text.ts";
import type { Project } from "../../domain/project.ts";
import { latestAttempt } from "../../store/attempts.ts";
import { recordIncident } from "../../store/lesson-reviews.ts";
import type { Db } from "../../store/schema.ts";
import { type Git, splitOnNul } from "../../system/git/git.ts";
import { newId, stableId } from "../../system/ids.ts";
import { redactSecrets } from "../../system/redaction/index.ts";

export interface IncidentReport {
  summary: string;
  link?: string;
  faulty?: string;
  fix?: string;
  file: string[];
  at?: string;
}

export async function addIncident({ git, store }: Project, actor: Actor, report: IncidentReport): Promise<Incident> {
  const faulty = report.faulty ? await git.commit(report.faulty) : null;
  const fix = report.fix ? await git.commit(report.fix) : null;
  const incident: Incident = {
    incident_id: newId("i"),
    summary: await redactSecrets(report.summary),
    link: report.link ? await redactSecrets(report.link) : null,
    faulty,
    fix,
    files: report.file.length > 0 ? report.file : await filesChangedBy(git, fix ?? faulty),
    happened_at: report.at ? new Date(report.at).toISOString() : store.now(),
    reported_by: actor.id,
  };
  await store.transaction((tx) => recordIncident(tx, incident));
  return incident;
}

async function filesChangedBy(git: Git, commit: string | null): Promise<string[]> {
  if (!commit) return [];
  const options = ["-r", "-z", "--root", "--no-commit-id", "--name-only", "--diff-merges=first-parent"];
  return splitOnNul(await git.run(["diff-tree", ...options, commit]));
}

/** The incidents that people recorded, and every rollback, newest first. Only a rollback has a `task_id`. */
export async function listIncidents(db: Db): Promise<Array<Incident & { task_id: string | null }>> {
  const recorded = await db.selectFrom("incidents").selectAll().execute();
  return [...recorded.map((incident) => ({ ...incident, task_id: null })), ...(await listRollbacks(db))].sort(
    (a, b) => b.happened_at.localeCompare(a.happened_at) || a.incident_id.localeCompare(b.incident_id),
  );
}

/** Rollbacks are not stored as incidents but read from the history of moves, so none can be missed. */
async function listRollbacks(db: Db): Promise<Array<Incident & { task_id: string }>> {
  const moves = await db
    .selectFrom("moves")
    .innerJoin("tasks", "tasks.task_id", "moves.task_id")
    .select(["tasks.task_id", "landed", "moves.evidence", "moves.at", "moves.actor"])
    .where("moves.to", "=", "triaged")
    .where("moves.reason", "like", "________ rolled it back")
    .execute();
  const incidents: Array<Incident & { task_id: string }> = [];
  for (const { task_id, landed, evidence, at, actor } of moves) {
    if (!landed) continue;
    incidents.push({
      incident_id: stableId("i", ["rollback", task_id], 10),
      task_id,
      summary: `The fix of ${task_id}, ${shortCommit(landed)}, was rolled back`,
      link: null,
      faulty: landed,
      fix: evidence[0] ?? null,
      files: (await latestAttempt(db, task_id))?.files ?? [],
      happened_at: at,
      reported_by: actor,
    });
  }
  return incidents;
}
