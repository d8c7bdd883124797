import { refused } from "../../core/errors.ts";
import type { Db, SignalLabel } from "../../store/schema.ts";
import type { Store } from "../../store/store.ts";
import { digest } from "../../system/ids.ts";

/** Records a person's correction, and sends the signal back to be screened with it. */
export async function correctSignal(store: Store, label: Omit<SignalLabel, "labelled_at">): Promise<void> {
  await store.transaction(async (tx) => {
    await saveLabel(tx, { ...label, labelled_at: store.now() });
    await screenAgain(tx, label.signal_id, digest([label, store.now()]));
  });
}

/** Takes a person's correction back, so that the classifier judges the signal again and no longer learns from it. */
export async function withdrawCorrection(store: Store, signal_id: string): Promise<void> {
  await store.transaction(async (tx) => {
    const { numDeletedRows } = await tx
      .deleteFrom("signal_labels")
      .where("signal_id", "=", signal_id)
      .where("corrected_by", "is not", null)
      .executeTakeFirstOrThrow();
    if (numDeletedRows === 0n)
      throw refused("not_corrected", `Nobody has corrected ${signal_id}.`, "`hearsay signal label` corrects it.");
    await screenAgain(tx, signal_id, digest([signal_id, store.now()]));
  });
}

/** With a new hash, a screening that began before the label changed cannot write its result. */
async function screenAgain(tx: Db, signal_id: string, content_hash: string): Promise<void> {
  await outdateLearning(tx);
  await tx
    .updateTable("signals")
    .set({ status: "observed", needs_grouping: true, content_hash })
    .where("signal_id", "=", signal_id)
    .execute();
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
