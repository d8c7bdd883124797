import { sql } from "kysely";
import type { OutboxItem } from "../../core/records/outbox.ts";
import { isOwnClosing, ownLabels } from "../../core/records/tracked-issue.ts";
import type { Project } from "../../domain/project.ts";
import { chunks } from "../../store/chunks.ts";
import { listOutbox } from "../../store/outbox.ts";
import { selectSignals } from "../../store/signals/read.ts";
import { digest, stableId } from "../../system/ids.ts";
import { type Display, displayOf } from "./display.ts";
import { isSameRepository } from "./naming.ts";
import { type Issue, type Problem, readIssues, readProblem } from "./problem.ts";
import { isHistory, type TrackedRepository } from "./repositories.ts";

/** An issue that does not show what it should. */
export interface Update {
  repository: TrackedRepository;
  issue: Issue;
  problem: Problem | undefined;
  display: Display;
  /** What the issue's record holds as `shown` once the update is made. */
  shown: string;
  /** The key of its draft in the outbox, and the draft, if it has one. */
  key: string;
  draft: OutboxItem | undefined;
  isHistory: boolean;
  /** A command on the issue has approved it. */
  isApproved?: boolean;
}

/** Most problems are one undecided issue, and reading each of them would take minutes in a large project. */
const MAY_HAVE_NEWS = sql<boolean>`(
  exists (select 1 from clusters c where c.cluster_id = signals.cluster_id and c.status <> 'clustered')
  or exists (select 1 from signals other where other.cluster_id = signals.cluster_id
    and other.thread = other.source_id and other.signal_id <> signals.signal_id)
  or source_id in (select issue from source_pulls where state = 'open')
  or source_id in (select cast(number as text) from tracker_issues))`;

/** Compares these issues with what they should show. */
export async function findUpdates(
  project: Project,
  repositories: readonly TrackedRepository[],
  signal_ids: Iterable<string>,
): Promise<Update[]> {
  const { db } = project.store;
  const wanted = new Set(signal_ids);
  const [clusters, homeless] = [new Set<string>(), [] as string[]];
  for (const some of chunks([...wanted])) {
    const found = db
      .selectFrom("signals")
      .select(["signal_id", "cluster_id"])
      .where("signal_id", "in", some)
      .where(MAY_HAVE_NEWS);
    for (const { signal_id, cluster_id } of await found.orderBy("created_at").orderBy("source_id").execute())
      cluster_id ? clusters.add(cluster_id) : homeless.push(signal_id);
  }
  const updates: Update[] = [];
  async function compare(problem: Problem | undefined, issue: Issue): Promise<void> {
    const repository = repositories.find((each) => isSameRepository(each, issue));
    const display = repository && displayOf(project.config, problem, issue);
    const shown = digest(display ?? null);
    if (!display || shown === issue.record.shown) return;
    const key = stableId("status", [issue.signal_id, shown, String(issue.record.updates)]);
    const [item] = await listOutbox(db, { idempotency_key: key });
    const draft = item?.withdrawn_at ? undefined : item;
    updates.push({
      repository,
      issue,
      problem,
      display,
      shown,
      key,
      draft,
      isHistory: isHistory(repository, problem, issue),
    });
  }
  for (const cluster_id of clusters) {
    const problem = await readProblem(project, cluster_id);
    for (const issue of problem.issues) if (wanted.has(issue.signal_id)) await compare(problem, issue);
  }
  for (const some of chunks(homeless)) {
    const signals = await selectSignals(db).where("signal_id", "in", some).execute();
    for (const issue of await readIssues(db, signals)) await compare(undefined, issue);
  }
  return updates;
}

/** What the update does besides the comment, such as `add the label "hearsay: accepted"`. */
export function listEffects({ issue, display: { labels, state } }: Update): string[] {
  const { record, source_state } = issue;
  const wanted = labels.map(({ name }) => name);
  const isNew = (name: string): boolean =>
    ![...Object.keys(record.labels), ...issue.labels].some((known) => known.toLowerCase() === name.toLowerCase());
  const isClosed = source_state === "closed";
  return [
    ...wanted.filter(isNew).map((name) => `add the label "${name}"`),
    ...ownLabels(record).flatMap((name) => (wanted.includes(name) ? [] : `remove the label "${name}"`)),
    ...(state === "open" && isClosed && isOwnClosing(record) ? ["reopen the issue"] : []),
    ...(state && state !== "open" && !isClosed ? [`close the issue as ${state.replace("_", " ")}`] : []),
  ];
}
