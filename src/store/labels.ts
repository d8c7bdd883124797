import { rowsWhere } from "./rows.ts";
import type { Db, SignalLabel, StoredClassifier } from "./schema.ts";
import { insertRows, updateRows, upsert } from "./writing.ts";

/** Stores the labels of signals that have none yet. */
export async function addLabels(tx: Db, labels: SignalLabel[]): Promise<void> {
  if (labels.length === 0) return;
  await tx.insertInto("signal_labels").values(labels).execute();
  await outdateLearning(tx);
}

/** Keeps a person's label, and says whether that changed anything. A half that is null leaves the earlier one. */
export async function saveLabel(tx: Db, label: SignalLabel): Promise<boolean> {
  const earlier = await rowsWhere(tx, "signal_labels", { signal_id: label.signal_id }).selectAll().executeTakeFirst();
  const kind = label.kind ?? earlier?.kind ?? null;
  const relevance = label.relevance ?? earlier?.relevance ?? null;
  const isRepeat = !earlier?.mapped_from && kind === earlier?.kind && relevance === earlier.relevance;
  if (!label.corrected_by && (isRepeat || earlier?.corrected_by)) return false;
  await upsert(tx, "signal_labels", ["signal_id"], { ...label, kind, relevance, mapped_from: null });
  return true;
}

/** Replaces the labels that were read from the `labels` map. A label with neither half only removes the earlier one. */
export async function replaceMappedLabels(tx: Db, labels: SignalLabel[]): Promise<void> {
  const ids = labels.map(({ signal_id }) => signal_id);
  await tx.deleteFrom("signal_labels").where("signal_id", "in", ids).execute();
  const kept = labels.filter(({ kind, relevance }) => kind ?? relevance);
  await insertRows(tx, "signal_labels", kept);
  await outdateLearning(tx);
}

/** Records the digest of the `labels` map that the stored signals are screened with. */
export async function saveLabelMapDigest(tx: Db, digest: string): Promise<void> {
  await upsert(tx, "screened_with", ["setting"], { setting: "labels", digest });
}

/** Removes a person's correction, and says whether there was one. A label that came with the row stays. */
export async function deleteCorrection(tx: Db, signal_id: string): Promise<boolean> {
  const label = tx.deleteFrom("signal_labels").where("signal_id", "=", signal_id);
  return (await label.where("corrected_by", "is not", null).executeTakeFirstOrThrow()).numDeletedRows > 0n;
}

/** Removes an erased signal's label, and the weights that the classifier may have learnt from its text. */
export async function eraseLabel(tx: Db, signal_id: string): Promise<void> {
  const label = tx.deleteFrom("signal_labels").where("signal_id", "=", signal_id);
  if ((await label.executeTakeFirstOrThrow()).numDeletedRows === 0n) return;
  await outdateLearning(tx);
  await tx.updateTable("classifiers").set({ weights: null }).execute();
}

/** Makes the classifier learn again before it next screens. Call it when a label or a labelled text changes. */
export async function outdateLearning(tx: Db): Promise<void> {
  await tx
    .updateTable("classifiers")
    .set((column) => ({ labels_version: column("labels_version", "+", 1) }))
    .execute();
}

/** Stores what the classifier has learnt from `labels_version`, unless a label has changed in the meantime. */
export async function saveLearning(tx: Db, learnt: Omit<StoredClassifier, "learnt_version">): Promise<void> {
  const { name, labels_version, weights, format } = learnt;
  await updateRows(tx, "classifiers", { name, labels_version }, { weights, format, learnt_version: labels_version });
}
