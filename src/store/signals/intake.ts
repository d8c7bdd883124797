import { mayReach, type SignalRevision, Visibility } from "../../core/records/signal.ts";
import { dropAttachments } from "../attachments.ts";
import { preparedForRows } from "../prepared.ts";
import { rowsWhere } from "../rows.ts";
import type { Db, SignalRow } from "../schema.ts";
import { stopWithholding } from "../security.ts";
import { insertRows, updateRows } from "../writing.ts";
import type { Scope } from "./read.ts";

export const insertSignals = preparedForRows<SignalRow>((db, rows) => db.insertInto("signals").values(rows));

/** Keeps what a signal says now as a revision. Call it before an edit replaces the text. */
export async function saveRevision(tx: Db, signal: SignalRevision): Promise<void> {
  const { signal_id, revision, title, verbatim_excerpt, source_updated_at, observed_at, visibility } = signal;
  const row = { signal_id, revision, title, verbatim_excerpt, source_updated_at, observed_at, visibility };
  await insertRows(tx, "signal_revisions", row);
}

/** Records that the source has sent a stored signal again. With `changes`, it is screened and grouped again. */
export async function saveResentSignal(
  tx: Db,
  { signal_id, ...version }: Pick<SignalRow, "signal_id" | "content_hash" | "source_updated_at">,
  changes: Partial<SignalRow> | undefined,
): Promise<void> {
  const queued = changes && ({ ...changes, status: "observed", needs_grouping: true } as const);
  await updateRows(tx, "signals", { signal_id }, { ...version, ...queued });
  // An edit may have taken a file away. The rest are fetched again.
  if (changes?.revision || changes?.evidence) await dropAttachments(tx, signal_id);
}

/** Marks every comment as history in those of `threads` whose opening post is history. */
export async function spreadHistorical(tx: Db, { source, source_scope }: Scope, threads: string[]): Promise<void> {
  const closedThreads = rowsWhere(tx, "signals", { source, source_scope, historical: true })
    .select("source_id")
    .where("source_id", "in", threads);
  await tx
    .updateTable("signals")
    .set({ historical: true, needs_grouping: true })
    .where((where) => where.and({ source, source_scope, historical: false }))
    .where("thread", "in", closedThreads)
    .execute();
}

/** Takes a reopened post, and the comments under it, out of history. */
export async function clearHistorical(
  tx: Db,
  { source, source_scope, source_id }: Scope & Pick<SignalRow, "source_id">,
): Promise<void> {
  const thread = { source, source_scope, thread: source_id };
  await updateRows(tx, "signals", { ...thread, historical: true }, { historical: false, needs_grouping: true });
}

export async function saveVotes(tx: Db, signal_id: string, votes: number): Promise<void> {
  await updateRows(tx, "signals", { signal_id }, { votes });
}

/** When a channel or repository becomes private, so does what is stored of it. It never widens a visibility. */
export async function narrowVisibility(tx: Db, scope: Scope, visibility: Visibility): Promise<void> {
  if (visibility === "private") await stopWithholding(tx, scope);
  const wider = Visibility.options.filter((other) => !mayReach(visibility, other));
  for (const table of ["signals", "source_pulls"] as const) {
    await tx
      .updateTable(table)
      .set({ visibility })
      .where((where) => where.and(scope))
      .where("visibility", "in", wider)
      .execute();
  }
}
