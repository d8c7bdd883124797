import { sql } from "kysely";
import { statesFrom } from "../../core/lifecycle.ts";
import { isSettled, type OutboxItem, UNSENT } from "../../core/records/outbox.ts";
import { autoApprover, isSwitchedOff } from "../../domain/outward/door.ts";
import type { Project } from "../../domain/project.ts";
import { listOutbox } from "../../store/outbox.ts";
import type { Db } from "../../store/schema.ts";
import { AWAITS_NEW_RULES } from "../../store/signals/outdated.ts";
import { AWAITS_SCREENING } from "../../store/signals/read.ts";
import { ASKED, listQueued, type Queued } from "../../store/tracker-queue.ts";
import { readRepositories } from "./repositories.ts";
import { findUpdates, type Update } from "./updates.ts";

/** The subject under which issues that need nothing leave the queue. Every other subject is an issue's signal. */
export const QUEUE = "tracker-queue";

/** A task's pull request, its merge and its replies change what its issues show, without a move of the problem. */
const CHANGING_STATES = statesFrom("claimed", "notified");

interface Work {
  /** Those that can be drafted or written now. */
  updates: Update[];
  /** The drafts of updates that are no longer wanted, and of those that wait for a person. */
  outdated: OutboxItem[];
  unapproved: OutboxItem[];
  /** The queued issues that need nothing. */
  idle: Queued[];
}

const NO_WORK: Work = { updates: [], outdated: [], unapproved: [], idle: [] };

/** What the status step has to do: for one issue's signal, or for all that may have changed. */
export async function readWork(project: Project, subject?: string): Promise<Work> {
  const { db } = project.store;
  const only = subject === QUEUE ? undefined : subject;
  const drafts = await listOutbox(db, { kinds: ["status"], statuses: UNSENT, signal_id: only });
  if (isSwitchedOff(project.config, "track")) return { ...NO_WORK, outdated: drafts };
  const all = await readRepositories(project);
  const repositories = all.filter(({ since }) => since);
  if (repositories.length === 0 || (await isIntakeUnderWay(db))) return { ...NO_WORK, unapproved: drafts };

  const queued = await listQueued(db, only);
  // A draft that waits for a person needs no second look until its issue is queued again.
  const ready = drafts.filter(({ approved_by }) => approved_by ?? autoApprover(project.config, "track"));
  const ids = new Set([...idsOf(queued), ...idsOf(ready), ...(only ? [only] : idsOf(await listIssuesInWork(db)))]);
  const asked = new Set(idsOf(queued.filter((each) => each.asked)));
  const approved = new Set(idsOf(queued.filter((each) => each.asked === ASKED.approved)));
  const found = await findUpdates(project, repositories, ids);
  for (const update of found) update.isApproved = approved.has(update.issue.signal_id);
  const wanted = found.filter(({ issue, isHistory, draft }) =>
    // A person who cancels an update, or marks it as sent, has dealt with it.
    draft ? !isSettled(draft) : !isHistory || asked.has(issue.signal_id),
  );
  const keys = new Set(wanted.map(({ key }) => key));
  const outdated = drafts.filter(({ signal_id, idempotency_key }) => ids.has(signal_id) && !keys.has(idempotency_key));
  const open = wanted.filter((update) => !(update.draft && needsApproval(project, update)));
  const [withdrawing, busy] = [new Set(idsOf(outdated)), new Set(idsOf(open.map(({ issue }) => issue)))];
  const isIdle = ({ signal_id }: { signal_id: string }): boolean => !busy.has(signal_id) && !withdrawing.has(signal_id);
  return {
    updates: open.filter(({ issue }) => !withdrawing.has(issue.signal_id)),
    outdated,
    unapproved: drafts.filter(isIdle),
    // What someone asked for may be in a repository that no run has reached yet.
    idle: only ? [] : queued.filter((each) => isIdle(each) && !(each.asked && repositories.length < all.length)),
  };
}

function idsOf(rows: ReadonlyArray<{ signal_id: string }>): string[] {
  return rows.map(({ signal_id }) => signal_id);
}

/** A report that has not been screened and placed yet may make its problem a security problem. */
export async function isIntakeUnderWay(db: Db): Promise<boolean> {
  for (const waits of [AWAITS_SCREENING, sql<boolean>`needs_grouping = 1 and not ${AWAITS_NEW_RULES}`])
    if (await db.selectFrom("signals").select("signal_id").where(waits).limit(1).executeTakeFirst()) return true;
  return false;
}

function listIssuesInWork(db: Db): Promise<Array<{ signal_id: string }>> {
  return db
    .selectFrom("clusters")
    .crossJoin("signals")
    .whereRef("signals.cluster_id", "=", "clusters.cluster_id")
    .where("clusters.status", "in", CHANGING_STATES)
    .whereRef("thread", "=", "source_id")
    .where("source", "in", db.selectFrom("tracker_switches").select("source"))
    .select("signal_id")
    .execute();
}

export function needsApproval({ config }: Project, { draft, display, isApproved }: Update): boolean {
  return (
    !draft?.approved_by && (!(isApproved || autoApprover(config, "track")) || display.explanation?.isModels === true)
  );
}
