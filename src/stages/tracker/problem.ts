import { forgeScope } from "../../core/config/forge.ts";
import { groupBy } from "../../core/lists.ts";
import type { Cluster, Move } from "../../core/records/cluster.ts";
import type { Decision } from "../../core/records/decision.ts";
import type { OutboxItem } from "../../core/records/outbox.ts";
import type { Signal } from "../../core/records/signal.ts";
import type { SourcePull } from "../../core/records/source-pull.ts";
import type { Task } from "../../core/records/task.ts";
import { issueOf, type TrackedIssue, untouched } from "../../core/records/tracked-issue.ts";
import type { Sentence } from "../../domain/outward/status-wording.ts";
import { type Fix, findFixInEffect } from "../../domain/problems/recurrences.ts";
import type { Project } from "../../domain/project.ts";
import { groupByScope } from "../../domain/reports/threads.ts";
import { clusterFamily, getCluster } from "../../store/clusters.ts";
import { latestDecision } from "../../store/decisions.ts";
import { historyOf } from "../../store/moves.ts";
import { listOutbox } from "../../store/outbox.ts";
import { pullRequestOf } from "../../store/pull-requests.ts";
import { regroupingsOf } from "../../store/regroupings.ts";
import { rowsWhere } from "../../store/rows.ts";
import type { Db, Regrouping } from "../../store/schema.ts";
import { signalsOf } from "../../store/signals/read.ts";
import { getTask } from "../../store/tasks.ts";
import { listTrackedIssues } from "../../store/tracker-issues.ts";
import { isSameRepository, type Numbered } from "./naming.ts";
import { describeOwnerWait } from "./owner-wait.ts";

export type Issue = Signal & { number: number; record: TrackedIssue };

/** All the records from which it follows what a problem's issues show. */
export interface Problem {
  cluster: Cluster;
  signals: Signal[];
  /** Oldest first. */
  issues: Issue[];
  moves: Move[];
  /** The merges that still hold it together, oldest first. */
  merges: Regrouping[];
  /** Its splits too, and the merges that were taken back. */
  regroupings: Regrouping[];
  decision: Decision | undefined;
  task: Task | undefined;
  fix: Fix | undefined;
  replies: OutboxItem[];
  /** Its open task's own pull request. */
  ownPull: (Numbered & { isMerged: boolean }) | undefined;
  ownerWait: Sentence | undefined;
  /** Other people's open pull requests that name one of its issues. A merged one counts once it is linked. */
  pulls: Array<Numbered & Pick<SourcePull, "source_updated_at">>;
}

export async function readProblem(project: Project, id: string): Promise<Problem> {
  const { db } = project.store;
  const cluster = await getCluster(db, id);
  const { cluster_id, task_id } = cluster;
  const signals = await signalsOf(db, cluster_id);
  const issues = await readIssues(db, signals);
  const family = await clusterFamily(db, cluster_id);
  const regroupings = await regroupingsOf(db, family);
  const task = task_id ? await getTask(db, task_id) : undefined;
  return {
    cluster,
    signals,
    issues,
    moves: await historyOf(db, cluster_id),
    merges: regroupings.filter(
      ({ action, from_cluster, to_cluster }) =>
        action === "merge" &&
        from_cluster !== cluster_id &&
        [from_cluster, to_cluster].every((each) => family.includes(each)),
    ),
    regroupings,
    decision: await latestDecision(db, cluster_id),
    task,
    fix: task && (await findFixInEffect(db, task.task_id)),
    replies: task?.release ? await listOutbox(db, { task_id: task.task_id }) : [],
    ownPull: task && !task.ended_at ? await readOwnPull(project, task, issues) : undefined,
    ownerWait: task && (await describeOwnerWait(project, task)),
    pulls: await readPulls(db, issues),
  };
}

/** Those of the signals that are issues on a forge, each with what Hearsay has done to it. */
export async function readIssues(db: Db, signals: readonly Signal[]): Promise<Issue[]> {
  const issues = signals.flatMap((signal): Issue[] => {
    const key = issueOf(signal);
    return key ? [{ ...signal, number: key.number, record: untouched(key) }] : [];
  });
  for (const scoped of groupByScope(issues)) {
    const byNumber = groupBy(scoped, ({ number }) => number);
    for (const record of await listTrackedIssues(db, scoped[0], [...byNumber.keys()]))
      for (const issue of byNumber.get(record.number) ?? []) issue.record = record;
  }
  return issues;
}

async function readOwnPull(
  { store: { db }, config: { forge } }: Project,
  task: Task,
  issues: Issue[],
): Promise<Problem["ownPull"]> {
  const pull = await pullRequestOf(db, task.task_id);
  if (forge.kind === "git" || !pull?.number || pull.state === "closed") return undefined;
  const scope = forgeScope(forge);
  // Only its issues say who can read the forge's repository. A security report is private even in a public one.
  const inPublic = rowsWhere(db, "signals", { ...scope, visibility: "public" })
    .select("visibility")
    .limit(1);
  const sample = issues.find((issue) => isSameRepository(issue, scope)) ?? (await inPublic.executeTakeFirst());
  const visibility = sample?.visibility ?? "private";
  return { ...scope, number: pull.number, source_url: pull.url, visibility, isMerged: pull.state === "merged" };
}

async function readPulls(db: Db, issues: readonly Issue[]): Promise<Problem["pulls"]> {
  const pulls: Problem["pulls"] = [];
  for (const scoped of groupByScope(issues)) {
    const { source, source_scope } = scoped[0];
    // Anyone can name an issue from a repository of their own, which is not this project's work.
    const found = await rowsWhere(db, "source_pulls", { source, source_scope, issue_scope: source_scope })
      .where("state", "=", "open")
      .where(
        "issue",
        "in",
        scoped.map(({ source_id }) => source_id),
      )
      .select(["source", "source_scope", "number", "url as source_url", "visibility", "source_updated_at"])
      .orderBy("number")
      .execute();
    pulls.push(...found);
  }
  return pulls;
}
