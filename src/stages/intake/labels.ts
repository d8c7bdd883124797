import type { SignalLabel } from "../../store/migrations/002-intake.ts";
import type { Store } from "../../store/store.ts";
import type { Db } from "../../store/tables.ts";
import { digest } from "../../system/ids.ts";

/** Records a person's correction, and sends the signal back to be screened with it. */
export async function correctSignal(store: Store, label: Omit<SignalLabel, "labelled_at">): Promise<void> {
  await store.transaction(async (tx) => {
    await saveLabel(tx, { ...label, labelled_at: store.now() });
    await outdateLearning(tx);
    await tx
      .updateTable("signals")
      // With a new hash, a screening that began before this correction cannot write its result.
      .set({ status: "observed", needs_grouping: true, content_hash: digest([label, store.now()]) })
      .where("signal_id", "=", label.signal_id)
      .execute();
  });
}

/** Keeps a person's label, and says whether that changed anything. A half that is null leaves the earlier one. */
export async function saveLabel(tx: Db, label: SignalLabel): Promise<boolean> {
  const earlier = await tx
    .selectFrom("signal_labels")
    .selectAll()
    .where("signal_id", "=", label.signal_id)
    .executeTakeFirst();
  const kind = label.kind ?? earlier?.kind ?? null;
  const relevance = label.relevance ?? earlier?.relevance ?? null;
  const isRepeat = !earlier?.mapped_from && kind === earlier?.kind && relevance === earlier.relevance;
  if (!label.corrected_by && (isRepeat || earlier?.corrected_by)) return false;
  const merged = { ...label, kind, relevance, mapped_from: null };
  await tx
    .insertInto("signal_labels")
    .values(merged)
    .onConflict((conflict) => conflict.column("signal_id").doUpdateSet(merged))
    .execute();
  return true;
}

/** Makes the classifier learn again before it next screens. Call it when a label or a labelled text changes. */
export async function outdateLearning(tx: Db): Promise<void> {
  await tx
    .updateTable("classifiers")
    .set((column) => ({ labels_version: column("labels_version", "+", 1) }))
    .execute();
}
