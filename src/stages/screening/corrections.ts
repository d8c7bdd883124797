import { refused } from "../../core/errors.ts";
import { deleteCorrection, saveLabel } from "../../store/labels.ts";
import type { SignalLabel } from "../../store/schema.ts";
import { isErased } from "../../store/signals/erase.ts";
import { queueCorrectedSignal } from "../../store/signals/screening.ts";
import type { Store } from "../../store/store.ts";
import { digest } from "../../system/ids.ts";

/** Records a person's correction, and sends the signal back to be screened with it. An erased one takes none. */
export async function correctSignal(store: Store, label: Omit<SignalLabel, "labelled_at">): Promise<void> {
  await store.transaction(async (tx) => {
    if (await isErased(tx, label.signal_id)) return;
    await saveLabel(tx, { ...label, labelled_at: store.now() });
    await queueCorrectedSignal(tx, label.signal_id, digest([label, store.now()]));
  });
}

/** Takes a person's correction back, so that the classifier stops learning from it and judges the signal again. */
export async function withdrawCorrection(store: Store, signal_id: string): Promise<void> {
  await store.transaction(async (tx) => {
    if (!(await deleteCorrection(tx, signal_id)))
      throw refused("not_corrected", `Nobody has corrected ${signal_id}.`, "`hearsay signal label` corrects it.");
    await queueCorrectedSignal(tx, signal_id, digest([signal_id, store.now()]));
  });
}
