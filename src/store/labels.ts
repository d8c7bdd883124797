import { rowsWhere } from "./rows.ts";
import type { Db, Replaced, SignalLabel, StoredClassifier } from "./schema.ts";
import { insertRows, updateRows, upsert } from "./writing.ts";

/** Stores the labels of signals that have none yet. */
export async function addLabels(tx: Db, labels: SignalLabel[]): Promise<void> {
  if (labels.length === 0) return;
  await tx.insertInto("signal_labels").values(labels).execute();
  await outdateLearning(tx);
}

export function findLabel(db: Db, signal_id: string): Promise<SignalLabel | undefined> {
  return rowsWhere(db, "signal_labels", { signal_id }).selectAll().executeTakeFirst();
}

/**
 * Keeps a person's label, and says whether that changed anything. A half that is null is taken from `base`, which is
 * the stored label unless it is given.
 */
export async function saveLabel(tx: Db, label: SignalLabel, base?: SignalLabel | null): Promise<boolean> {
  const earlier = base === undefined ? await findLabel(tx, label.signal_id) : base;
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

export async function addCorrection(tx: Db, signal_id: string, replaced: Replaced): Promise<void> {
  await insertRows(tx, "corrections", { signal_id, replaced });
}

/** Oldest first. */
export function correctionsOf(db: Db, signal_id: string): Promise<Array<{ sequence: number; replaced: Replaced }>> {
  return rowsWhere(db, "corrections", { signal_id }).selectAll().orderBy("sequence").execute();
}

/** Puts back the label that the latest correction replaced. One from before format 33 has no record, and leaves none. */
export async function takeBackCorrection(tx: Db, signal_id: string): Promise<Replaced | undefined> {
  await tx.deleteFrom("signal_labels").where("signal_id", "=", signal_id).execute();
  const latest = (await correctionsOf(tx, signal_id)).at(-1);
  if (!latest) return undefined;
  await tx.deleteFrom("corrections").where("sequence", "=", latest.sequence).execute();
  if (latest.replaced.label) await insertRows(tx, "signal_labels", latest.replaced.label);
  return latest.replaced;
}

/** Removes an erased signal's label, and the weights that the classifier may have learnt from its text. */
export async function eraseLabel(tx: Db, signal_id: string): Promise<void> {
  await tx.deleteFrom("corrections").where("signal_id", "=", signal_id).execute();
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
