import { isSettled } from "../../core/records/outbox.ts";
import { count } from "../../core/text.ts";
import { isSwitchedOff } from "../../domain/outward/door.ts";
import { loadStatusWording } from "../../domain/outward/status-wording.ts";
import type { Project } from "../../domain/project.ts";
import type { Step } from "../../domain/step.ts";
import { getCluster } from "../../store/clusters.ts";
import { rowsWhere } from "../../store/rows.ts";
import { writeCursors } from "../../store/sources.ts";
import { updateTrackedIssue } from "../../store/tracker-issues.ts";
import { queueIssue } from "../../store/tracker-queue.ts";
import { writeComment } from "./display.ts";
import { fullName } from "./naming.ts";
import { COUNTED, readRepositories, type TrackedRepository } from "./repositories.ts";
import { findUpdates, listEffects, type Update } from "./updates.ts";
import { isIntakeUnderWay } from "./work.ts";

/** What Hearsay would write to one issue. */
export interface Preview {
  /** Such as `acme/app#12`. */
  issue: string;
  url: string | null;
  title: string;
  signal_id: string;
  cluster_id: string | null;
  comment: string;
  /** What it would do besides. */
  effects: string[];
  /** It is not written unless its problem moves again, or a person asks. */
  is_history: boolean;
}

/** Tells whoever has just turned the switch on how many old issues are left alone. */
export const trackerHistoryStep: Step = {
  name: "tracker-history",
  role: "notifier",
  permission: "reply",
  survey: async (project) =>
    (await listUncounted(project)).map((repository) => ({
      subject: subjectOf(repository),
      action: "count the old issues that could show their state",
    })),
  async run(context, subject) {
    const { store } = context;
    const repository = (await listUncounted(context)).find((each) => subjectOf(each) === subject);
    if (!repository) return "";
    const old = (await findAllUpdates(context, [repository], [])).filter(({ isHistory }) => isHistory).length;
    await store.transaction((tx) => writeCursors(tx, repository.sourceKey, { [COUNTED]: store.now() }));
    if (old === 0) return "";
    return (
      `${count(old, "older issue")} could show ${old === 1 ? "its" : "their"} state, and ${old === 1 ? "is" : "are"} left alone. ` +
      "`hearsay tracker preview` shows the exact writes, and `hearsay tracker backfill --all` asks for them."
    );
  },
};

function subjectOf({ source, source_scope }: TrackedRepository): string {
  return `history:${source}:${source_scope}`;
}

async function listUncounted(project: Project): Promise<TrackedRepository[]> {
  if (isSwitchedOff(project.config, "track")) return [];
  const uncounted = (await readRepositories(project)).filter(
    ({ since, collected_at, counted_at }) => since && collected_at && !counted_at,
  );
  return uncounted.length > 0 && (await isIntakeUnderWay(project.store.db)) ? [] : uncounted;
}

/** Of the problems named, or with none, of all. */
async function findAllUpdates(project: Project, repositories: TrackedRepository[], named: string[]): Promise<Update[]> {
  const { db } = project.store;
  const cluster_ids: string[] = [];
  for (const id of named) cluster_ids.push((await getCluster(db, id)).cluster_id);
  const ids: string[][] = [];
  for (const { source, source_scope } of repositories) {
    const issues = await rowsWhere(db, "signals", { source, source_scope, historical: false })
      .select("signal_id")
      .whereRef("thread", "=", "source_id")
      .$if(named.length > 0, (query) => query.where("cluster_id", "in", cluster_ids))
      .orderBy("created_at")
      .orderBy("source_id")
      .execute();
    ids.push(issues.map(({ signal_id }) => signal_id));
  }
  return findUpdates(project, repositories, ids.flat());
}

async function describeUpdates(project: Project, updates: readonly Update[]): Promise<Preview[]> {
  const word = await loadStatusWording(project);
  const previews: Preview[] = [];
  for (const update of updates) {
    const { issue, draft, display } = update;
    const { source_url: url, title, signal_id, cluster_id } = issue;
    const comment = draft && !isSettled(draft) ? draft.body : await writeComment(display, word);
    const effects = listEffects(update);
    previews.push({
      issue: fullName(issue),
      url,
      title,
      signal_id,
      cluster_id,
      comment,
      effects,
      is_history: update.isHistory,
    });
  }
  return previews;
}

/** Every write that would bring issues up to date. It changes nothing, and works with the switch off. */
export async function previewUpdates(project: Project, cluster_ids: string[]): Promise<Preview[]> {
  return describeUpdates(project, await findAllUpdates(project, await readRepositories(project), cluster_ids));
}

/** Asks for the writes that `previewUpdates` shows. The next run makes them, or drafts them for approval. */
export async function backfill(project: Project, cluster_ids: string[]): Promise<Preview[]> {
  const updates = await findAllUpdates(project, await readRepositories(project), cluster_ids);
  const previews = await describeUpdates(project, updates);
  await project.store.transaction(async (tx) => {
    for (const { issue, draft } of updates) {
      await queueIssue(tx, issue);
      // An update that a person once cancelled needs a new key.
      if (draft && isSettled(draft)) await updateTrackedIssue(tx, issue.record, { updates: issue.record.updates + 1 });
    }
  });
  return previews;
}
