import { isMessage, isSettled, type OutboxItem } from "../../core/records/outbox.ts";
import type { Paused } from "../../core/records/pause.ts";
import { ERASED } from "../../core/records/signal.ts";
import type { TrackedIssue } from "../../core/records/tracked-issue.ts";
import type { TrackerCommand } from "../../core/records/tracker-command.ts";
import { repeatForgettings } from "../../stages/intake/forgetting/forget.ts";
import { listKeptComments, saveKeptComment } from "../../store/kept-comments.ts";
import { type NoticeState, readNoticeState, repeatNoticeState } from "../../store/notices.ts";
import { listOutbox, updateOutboxItem } from "../../store/outbox.ts";
import { addPauses, listPauses } from "../../store/pauses.ts";
import { fenceOutWorkers, type ProcessState, readProcessState } from "../../store/restores.ts";
import { rowsWhere } from "../../store/rows.ts";
import type { Db, KeptComment, SignalRow, Tables } from "../../store/schema.ts";
import { eraseSignals, type Forgettings, joinForgettings, readForgettings } from "../../store/signals/erase.ts";
import { rememberOwnPost } from "../../store/sources.ts";
import { repeatRevocation } from "../../store/tokens.ts";
import { keepCommands, listCommandsThatRan } from "../../store/tracker-commands.ts";
import { updateTrackedIssue } from "../../store/tracker-issues.ts";

const MAY_HAVE_GONE = "It may have been sent after the backup that this store was restored from.";

/** What a restore must not take back, read from the store that it replaces. */
export interface KeptState {
  holders: ProcessState;
  pauses: Paused[];
  outbox: OutboxItem[];
  notices: NoticeState;
  revoked: Array<Pick<Tables["tokens"], "hash" | "revoked_at">>;
  forgettings: Forgettings;
  /** These include the posts that were deleted at their source. */
  erased: Array<Pick<SignalRow, "source" | "source_scope" | "source_id">>;
  own_posts: Tables["own_posts"][];
  kept_comments: KeptComment[];
  issues: TrackedIssue[];
  commands: TrackerCommand[];
}

/** `filed` is what the project's files say was forgotten. */
export async function readKeptState(db: Db, filed: Forgettings | undefined): Promise<KeptState> {
  return {
    holders: await readProcessState(db),
    pauses: await listPauses(db),
    outbox: await listOutbox(db),
    notices: await readNoticeState(db),
    revoked: await db.selectFrom("tokens").select(["hash", "revoked_at"]).where("revoked_at", "is not", null).execute(),
    forgettings: joinForgettings([await readForgettings(db), ...(filed ? [filed] : [])]),
    erased: await rowsWhere(db, "signals", { content_hash: ERASED })
      .select(["source", "source_scope", "source_id"])
      .execute(),
    own_posts: await db.selectFrom("own_posts").selectAll().execute(),
    kept_comments: await listKeptComments(db),
    issues: await db.selectFrom("tracker_issues").selectAll().execute(),
    commands: await listCommandsThatRan(db),
  };
}

export interface CarriedOver {
  /** Replies that wait for a person, since nobody knows whether they went out. */
  held: number;
  /** Signals that were forgotten or deleted after the backup, and are erased again. */
  erased: number;
}

export async function carryOver(tx: Db, keptState: KeptState): Promise<CarriedOver> {
  await fenceOutWorkers(tx, keptState.holders);
  await addPauses(tx, keptState.pauses);
  for (const token of keptState.revoked) await repeatRevocation(tx, token);
  for (const post of keptState.own_posts) await rememberOwnPost(tx, post);
  for (const kept of keptState.kept_comments) await saveKeptComment(tx, { ...kept, scope: kept.source_scope }, kept);
  for (const issue of keptState.issues) await updateTrackedIssue(tx, issue, issue);
  await repeatNoticeState(tx, keptState.notices);
  await keepCommands(tx, keptState.commands);
  const held = await settleReplies(tx, keptState.outbox);

  let erased = (await repeatForgettings(tx, keptState.forgettings))?.length ?? 0;
  for (const { source_id, ...scope } of keptState.erased) erased += await eraseSignals(tx, scope, [source_id]);
  return { held, erased };
}

/** A reply that is unsent in the backup gets its status from the replaced store. If that has none, it is held. */
async function settleReplies(tx: Db, later: readonly OutboxItem[]): Promise<number> {
  const known = new Map(later.map((item) => [item.idempotency_key, item]));
  let held = 0;
  for (const item of await listOutbox(tx)) {
    const since = known.get(item.idempotency_key);
    const isCancelled = since?.outbox_id === item.outbox_id && since.status === "cancelled" && !since.withdrawn_at;
    // What goes to the tracker is always looked for before it is written, so only a cancellation has to be repeated.
    if (isSettled(item) || !(isMessage(item) || isCancelled)) continue;
    const changes: Partial<OutboxItem> =
      since && isNewerRecord(since, item)
        ? deliveryFields(since)
        : // With `tries` above 0, the sender looks for an earlier post before it sends again.
          { status: "held", error: MAY_HAVE_GONE, retry_at: null, tries: Math.max(item.tries, 1) };
    await updateOutboxItem(tx, item.outbox_id, [item.status], changes);
    if (changes.status === "held") held++;
  }
  return held;
}

/** Another draft with the same key says nothing about whether this one was sent, unless it was sent itself. */
function isNewerRecord(since: OutboxItem, { outbox_id, tries }: OutboxItem): boolean {
  return (
    since.status === "sent" || (since.outbox_id === outbox_id && since.tries >= tries && since.status !== "sending")
  );
}

function deliveryFields(item: OutboxItem): Partial<OutboxItem> {
  const { status, body, approved_by, tries, retry_at, error, receipt, sent_at } = item;
  return { status, body, approved_by, tries, retry_at, error, receipt, sent_at };
}
