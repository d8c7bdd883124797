import type { OutboxItem } from "../../core/records/outbox.ts";
import type { Waiting } from "../../domain/step.ts";
import type { Db } from "../../store/schema.ts";
import { getSignal } from "../../store/signals/read.ts";

/** A wait for each of these drafts of a status or an issue that nobody has approved yet. */
export async function listApprovalWaits(db: Db, drafts: readonly OutboxItem[]): Promise<Waiting[]> {
  const waits: Waiting[] = [];
  for (const { outbox_id, kind, status, signal_id, cluster_id } of drafts) {
    if (status !== "waiting") continue;
    const { source_scope, source_id } = await getSignal(db, signal_id);
    const why = `${kind === "issue" ? `an issue for ${cluster_id}` : `the update of ${source_scope}#${source_id}`} needs approval`;
    waits.push({
      subject: outbox_id,
      kind: "tracker",
      on: "an owner",
      why,
      operation: "outbox show",
      input: { outbox_id },
    });
  }
  return waits;
}
