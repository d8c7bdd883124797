import { mayReach, type SignalRevision, Visibility } from "../../core/records/signal.ts";
import { preparedForRows } from "../prepared.ts";
import type { Db, SignalRow } from "../schema.ts";
import type { Scope } from "./read.ts";

export const insertSignals = preparedForRows<SignalRow>((db, rows) => db.insertInto("signals").values(rows));

/** Keeps what a signal says now as a revision. Call it before an edit replaces the text. */
export async function saveRevision(tx: Db, signal: SignalRevision): Promise<void> {
  const { signal_id, revision, title, verbatim_excerpt, source_updated_at, observed_at } = signal;
  await tx
    .insertInto("signal_revisions")
    .values({ signal_id, revision, title, verbatim_excerpt, source_updated_at, observed_at })
    .execute();
}

/** Records that the source has sent a stored signal again. With `changes`, it is screened and grouped again. */
export async function saveResentSignal(
  tx: Db,
  { signal_id, ...version }: Pick<SignalRow, "signal_id" | "content_hash" | "source_updated_at">,
  changes: Partial<SignalRow> | undefined,
): Promise<void> {
  await tx
    .updateTable("signals")
    .set(changes ? { ...version, ...changes, status: "observed", needs_grouping: true } : version)
    .where("signal_id", "=", signal_id)
    .execute();
}

/** Marks every comment as history in those of `threads` whose opening post is history. */
export async function spreadHistorical(tx: Db, { source, source_scope }: Scope, threads: string[]): Promise<void> {
  const closedThreads = tx
    .selectFrom("signals")
    .select("source_id")
    .where((where) => where.and({ source, source_scope, historical: true }))
    .where("source_id", "in", threads);
  await tx
    .updateTable("signals")
    .set({ historical: true, needs_grouping: true })
    .where((where) => where.and({ source, source_scope, historical: false }))
    .where("thread", "in", closedThreads)
    .execute();
}

/** Takes a reopened post, and the comments under it, out of history. */
export async function clearHistorical(tx: Db, { source, source_scope, source_id }: SignalRow): Promise<void> {
  await tx
    .updateTable("signals")
    .set({ historical: false, needs_grouping: true })
    .where((where) => where.and({ source, source_scope, thread: source_id, historical: true }))
    .execute();
}

/** Narrows the visibility of a scope's signals to `visibility`. It never widens one. */
export async function narrowVisibility(tx: Db, scope: Scope, visibility: Visibility): Promise<void> {
  const wider = Visibility.options.filter((other) => !mayReach(visibility, other));
  await tx
    .updateTable("signals")
    .set({ visibility })
    .where((where) => where.and(scope))
    .where("visibility", "in", wider)
    .execute();
}
