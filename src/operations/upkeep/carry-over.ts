import { isSettled, type OutboxItem } from "../../core/records/outbox.ts";
import type { Paused } from "../../core/records/pause.ts";
import { forgetSignals } from "../../stages/intake/forget.ts";
import { addForgotten } from "../../store/forgotten.ts";
import { listOutbox, updateOutboxItem } from "../../store/outbox.ts";
import { addPauses, listPauses } from "../../store/pauses.ts";
import { fenceOutWorkers, type ProcessState, readProcessState } from "../../store/restores.ts";
import type { Db, Tables } from "../../store/schema.ts";
import { rememberOwnPost } from "../../store/sources.ts";
import type { Store } from "../../store/store.ts";
import { repeatRevocation } from "../../store/tokens.ts";

const MAY_HAVE_GONE = "It may have been sent after the backup that this store was restored from.";

/** What a restore must not take back, read from the store that it replaces. */
export interface Lasting {
  holders: ProcessState;
  pauses: Paused[];
  outbox: OutboxItem[];
  revoked: Array<Pick<Tables["tokens"], "hash" | "revoked_at">>;
  forgotten: Tables["forgotten"][];
  own_posts: Tables["own_posts"][];
}

export async function readLasting(db: Db): Promise<Lasting> {
  return {
    holders: await readProcessState(db),
    pauses: await listPauses(db),
    outbox: await listOutbox(db),
    revoked: await db.selectFrom("tokens").select(["hash", "revoked_at"]).where("revoked_at", "is not", null).execute(),
    forgotten: await db.selectFrom("forgotten").selectAll().execute(),
    own_posts: await db.selectFrom("own_posts").selectAll().execute(),
  };
}

export interface CarriedOver {
  /** Replies that wait for a person, since nobody knows whether they went out. */
  held: number;
  /** Signals that were forgotten after the backup, and are erased again. */
  erased: number;
}

export async function carryOver(store: Store, tx: Db, lasting: Lasting): Promise<CarriedOver> {
  await fenceOutWorkers(tx, lasting.holders);
  await addPauses(tx, lasting.pauses);
  for (const token of lasting.revoked) await repeatRevocation(tx, token);
  for (const post of lasting.own_posts) await rememberOwnPost(tx, post);
  const held = await settleReplies(tx, lasting.outbox);

  const signal_ids: string[] = [];
  for (const row of lasting.forgotten) {
    if (!(await addForgotten(tx, row.fingerprint))) continue;
    const back = tx.selectFrom("signals").select("signal_id").where("signal_id", "=", row.fingerprint);
    if (await back.executeTakeFirst()) signal_ids.push(row.fingerprint);
  }
  await forgetSignals({ ...store, db: tx, transaction: (work) => work(tx) }, { signal_ids });
  return { held, erased: signal_ids.length };
}

/** An unsent reply takes what the replaced store knew of it since. With no such word, it is held. */
async function settleReplies(tx: Db, later: readonly OutboxItem[]): Promise<number> {
  const known = new Map(later.map((item) => [item.idempotency_key, item]));
  let held = 0;
  for (const item of await listOutbox(tx)) {
    if (isSettled(item)) continue;
    const since = known.get(item.idempotency_key);
    const changes: Partial<OutboxItem> =
      since && isLaterWord(since, item)
        ? deliveryOf(since)
        : // With a try to its name, an approval looks for its marker before it sends.
          { status: "held", error: MAY_HAVE_GONE, retry_at: null, tries: Math.max(item.tries, 1) };
    await updateOutboxItem(tx, item.outbox_id, [item.status], changes);
    if (changes.status === "held") held++;
  }
  return held;
}

/** A draft that was made anew under the same key has not seen what became of this one. */
function isLaterWord(since: OutboxItem, { outbox_id, tries }: OutboxItem): boolean {
  return (
    since.status === "sent" || (since.outbox_id === outbox_id && since.tries >= tries && since.status !== "sending")
  );
}

function deliveryOf(item: OutboxItem): Partial<OutboxItem> {
  const { status, body, approved_by, tries, retry_at, error, receipt, sent_at } = item;
  return { status, body, approved_by, tries, retry_at, error, receipt, sent_at };
}
