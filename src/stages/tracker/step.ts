import { sql } from "kysely";
import { HearsayError } from "../../core/errors.ts";
import { statesFrom } from "../../core/lifecycle.ts";
import { isSettled, type OutboxItem, UNSENT } from "../../core/records/outbox.ts";
import type { Wait } from "../../core/records/wait.ts";
import { count } from "../../core/text.ts";
import { autoApprover, isSwitchedOff, waitAtDoor } from "../../domain/outward/door.ts";
import { loadStatusWording, type StatusWording } from "../../domain/outward/status-wording.ts";
import type { Project } from "../../domain/project.ts";
import type { Leased, Pending, Step } from "../../domain/step.ts";
import { enqueue, listOutbox, withdraw } from "../../store/outbox.ts";
import { rowsWhere } from "../../store/rows.ts";
import type { Db } from "../../store/schema.ts";
import { AWAITS_NEW_RULES } from "../../store/signals/outdated.ts";
import { AWAITS_SCREENING } from "../../store/signals/read.ts";
import { APPROVED, dequeue, listQueued, type Queued } from "../../store/tracker-queue.ts";
import { writeComment } from "./display.ts";
import { listApprovalWaits } from "./drafts.ts";
import { fullName } from "./naming.ts";
import { readRepositories } from "./repositories.ts";
import { findUpdates, listEffects, type Update } from "./updates.ts";
import { writeUpdate } from "./write.ts";

/** The subject under which issues that need nothing leave the queue. Every other subject is an issue's signal. */
const QUEUE = "tracker-queue";

/** A task's pull request, its merge and its replies change what its issues show, without a move of the problem. */
const CHANGING_STATES = statesFrom("claimed", "notified");

/** Keeps each issue's status comment, labels and state in line with its problem. */
export const trackerStatusStep: Step = {
  name: "tracker-status",
  role: "notifier",
  permission: "reply",
  async survey(project, subject) {
    const { updates, outdated, unapproved, idle } = await readWork(project, subject);
    const pending: Pending[] = await listApprovalWaits(project.store.db, unapproved);
    for (const { signal_id, outbox_id } of outdated)
      pending.push({ subject: signal_id, action: `withdraw ${outbox_id}, an update that no longer applies` });
    let wording: Promise<StatusWording> | undefined;
    const word = (): Promise<StatusWording> => (wording ??= loadStatusWording(project));
    for (const update of updates) pending.push(await assess(project, update, word));
    const changes = idle.reduce((sum, queued) => sum + queued.changes, 0);
    if (changes > 0)
      pending.push({ subject: QUEUE, action: `note that no issue needs an update for ${count(changes, "change")}` });
    return pending;
  },
  async run(context, subject) {
    const { store } = context;
    const { updates, outdated, idle } = await readWork(context, subject);
    await store.transaction(async (tx) => {
      await dequeue(tx, idle);
      for (const { outbox_id } of outdated)
        await withdraw(tx, outbox_id, "the issue's problem has changed", store.now());
    });
    const [update] = subject === QUEUE ? [] : updates;
    if (!update) return outdated.length > 0 ? "withdrew an update that no longer applies" : "";
    const body = update.draft?.body ?? (await writeComment(update.display, await loadStatusWording(context)));
    return needsApproval(context, update) ? draft(context, update, body) : writeUpdate(context, update, body);
  },
};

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

async function readWork(project: Project, subject?: string): Promise<Work> {
  const { db } = project.store;
  const only = subject === QUEUE ? undefined : subject;
  const drafts = await listOutbox(db, { kinds: ["status"], statuses: UNSENT, signal_id: only });
  if (isSwitchedOff(project.config, "track")) return { ...NO_WORK, outdated: drafts };
  const repositories = await readRepositories(project);
  if (repositories.some(({ since }) => !since) || (await isIntakeUnderWay(db)))
    return { ...NO_WORK, unapproved: drafts };

  const queued = await listQueued(db, only);
  // A draft that waits for a person needs no second look until its issue is queued again.
  const ready = drafts.filter(({ approved_by }) => approved_by ?? autoApprover(project.config, "track"));
  const ids = new Set([...idsOf(queued), ...idsOf(ready), ...(only ? [only] : idsOf(await listIssuesInWork(db)))]);
  const asked = new Set(idsOf(queued.filter((each) => each.asked)));
  const approved = new Set(idsOf(queued.filter((each) => each.asked === APPROVED)));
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
    idle: only ? [] : queued.filter(isIdle),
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

function needsApproval({ config }: Project, { draft, display, isApproved }: Update): boolean {
  return (
    !draft?.approved_by && (!(isApproved || autoApprover(config, "track")) || display.explanation?.isModels === true)
  );
}

async function assess(project: Project, update: Update, word: () => Promise<StatusWording>): Promise<Pending> {
  const { issue, draft } = update;
  const subject = issue.signal_id;
  const isDraft = needsApproval(project, update);
  const wait = !isDraft && ((await waitAtDoor(project, "track")) ?? (await findForgeWait(project, update)));
  if (wait) return { subject, ...wait };
  // A faulty template must not stop the survey. The step fails on it, and says why.
  const body =
    draft?.body ??
    (await word().then(
      (loaded) => writeComment(update.display, loaded),
      (error: unknown) => (error instanceof HearsayError ? `(${error.message})` : Promise.reject(error)),
    ));
  const what = [`${isDraft ? "draft an update of" : "update"} ${fullName(issue)}`, ...listEffects(update)].join(", ");
  return { subject, action: `${what}:\n${body}` };
}

async function findForgeWait({ store }: Project, { issue, repository }: Update): Promise<Wait | undefined> {
  const wait = { kind: "forge", on: "the forge", operation: "run", input: { once: true } } as const;
  const { obstacle, updated_at } = issue.record;
  if (obstacle === "locked" && (updated_at ?? "") >= (repository.collected_at ?? ""))
    return { ...wait, why: `${fullName(issue)} is locked, and is updated once it is unlocked` };
  // Only a rate limit postpones a step without counting as a failure. It holds for the other issues too.
  const limit = await rowsWhere(store.db, "step_failures", { step: trackerStatusStep.name, failures: 0 })
    .select("retry_at")
    .where("retry_at", ">", store.now())
    .where("subject", "<>", issue.signal_id)
    .executeTakeFirst();
  return limit && { ...wait, why: `its rate limit holds ${fullName(issue)} until ${limit.retry_at}` };
}

function draft({ store }: Leased, update: Update, body: string): Promise<string> {
  const { issue, key: idempotency_key } = update;
  const { signal_id } = issue;
  return store.transaction(async (tx) => {
    const former = rowsWhere(tx, "former_members", { signal_id }).select("cluster_id").orderBy("cluster_id");
    const cluster_id = issue.cluster_id ?? (await former.executeTakeFirstOrThrow()).cluster_id;
    const intent = { idempotency_key, signal_id, body, effects: listEffects(update), asserts: [] };
    await enqueue(tx, cluster_id, [{ kind: "status", task_id: null, approved_by: null, ...intent }], store.now());
    return `drafted an update of ${fullName(issue)}`;
  });
}
