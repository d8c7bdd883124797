import { isForgeRepository } from "../../../core/config/forge.ts";
import type { Cluster } from "../../../core/records/cluster.ts";
import { ERASED, type Signal } from "../../../core/records/signal.ts";
import type { IssueKey } from "../../../core/records/tracked-issue.ts";
import type { Project } from "../../../domain/project.ts";
import { getCluster } from "../../../store/clusters.ts";
import { rowsWhere } from "../../../store/rows.ts";
import type { Db } from "../../../store/schema.ts";
import { selectSignals } from "../../../store/signals/read.ts";

/** What an issue or a pull request is about. */
export interface Subject {
  /** The issue itself, even if Hearsay opened it for a problem from chat. */
  report?: Signal;
  /** Left out for a report that screening took for noise. */
  problem?: Cluster;
  /** For Hearsay's own pull request, which may belong to an earlier task than the problem's latest. */
  task_id?: string;
}

export async function subjectOfIssue(db: Db, issue: IssueKey): Promise<Subject> {
  const { source, source_scope, number } = issue;
  const report = await selectSignals(db)
    .where((where) => where.and({ source, source_scope, source_id: String(number) }))
    .where("content_hash", "<>", ERASED)
    .executeTakeFirst();
  return { report, problem: report?.cluster_id ? await getCluster(db, report.cluster_id) : undefined };
}

export async function subjectOfPull(
  { config, store }: Project,
  { source, source_scope, number }: IssueKey,
): Promise<Subject> {
  if (!isForgeRepository(config, source, source_scope)) return {};
  const task = await rowsWhere(store.db, "pull_requests", { number })
    .innerJoin("tasks", "tasks.task_id", "pull_requests.task_id")
    .select(["tasks.task_id", "cluster_id"])
    .orderBy("created_at", "desc")
    .executeTakeFirst();
  return task ? { task_id: task.task_id, problem: await getCluster(store.db, task.cluster_id) } : {};
}
