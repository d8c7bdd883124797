import { UNKNOWN } from "../../core/records/common.ts";
import { ERASED } from "../../core/records/signal.ts";
import { outdateLearning } from "../../domain/reports/labels.ts";
import { eraseAnswers } from "../../store/idempotency.ts";
import { dropAnswersAbout } from "../../store/model-calls.ts";
import { eraseProposalsFrom } from "../../store/proposals.ts";
import type { Db } from "../../store/schema.ts";

const IDS_AT_ONCE = 500;

interface Scope {
  source: string;
  source_scope: string;
}

/** Erases what deleted items said, everywhere. Grouping then takes them out of its index and their problems. */
export async function eraseSignals(tx: Db, scope: Scope, sourceIds: readonly string[]): Promise<number> {
  let erased = 0;
  for (const source_id of sourceIds) {
    const signal = await tx
      .selectFrom("signals")
      .select(["signal_id", "cluster_id"])
      .where((where) => where.and({ ...scope, source_id }))
      .where("content_hash", "<>", ERASED)
      .executeTakeFirst();
    if (!signal) continue;
    await eraseSignal(tx, signal.signal_id);
    if (signal.cluster_id) await eraseEchoes(tx, signal.cluster_id);
    erased++;
  }
  return erased;
}

export async function eraseSignal(tx: Db, signal_id: string): Promise<void> {
  await tx
    .updateTable("signals")
    .set({
      title: "",
      verbatim_excerpt: "",
      inferred_problem: "",
      author: UNKNOWN,
      labels: [],
      evidence: [],
      similar: [],
      environment: { os: UNKNOWN, app_version: UNKNOWN },
      kind: "other",
      relevance: "irrelevant",
      labelled_by: "classifier",
      critical: null,
      pinned: false,
      status: "classified",
      content_hash: ERASED,
      needs_grouping: true,
    })
    .where("signal_id", "=", signal_id)
    .execute();
  await dropAnswersAbout(tx, signal_id);
  await eraseAnswers(tx);
  await tx.deleteFrom("signal_vectors").where("signal_id", "=", signal_id).execute();
  await tx.deleteFrom("heading_vectors").where("signal_id", "=", signal_id).execute();
  await tx.deleteFrom("signal_revisions").where("signal_id", "=", signal_id).execute();
  const label = await tx
    .deleteFrom("signal_labels")
    .where("signal_id", "=", signal_id)
    .returning("signal_id")
    .executeTakeFirst();
  if (label) {
    await outdateLearning(tx);
    await tx.updateTable("classifiers").set({ weights: null }).execute();
  }
  await eraseProposalsFrom(tx, signal_id);
  // A template may have quoted it.
  const messages = tx.updateTable("outbox").where("signal_id", "=", signal_id);
  await messages
    .set({ status: "cancelled", retry_at: null })
    .where("status", "in", ["waiting", "approved", "failed", "held"])
    .execute();
  await messages.set({ body: "" }).execute();
}

/** A problem takes its title from a report, and an agent may have printed its prompt. */
export async function eraseEchoes(tx: Db, cluster_id: string): Promise<void> {
  await tx.updateTable("clusters").set({ title: "(deleted)" }).where("cluster_id", "=", cluster_id).execute();
  await tx.updateTable("clusters").set({ title: "(merged)" }).where("merged_into", "=", cluster_id).execute();
  await tx.updateTable("agent_runs").set({ log: "" }).where("cluster_id", "=", cluster_id).execute();
}

/** The source itself shows these again, so they were restored there, and may be stored anew, unless forgotten. */
export async function liftErasure(tx: Db, scope: Scope, sourceIds: readonly string[]): Promise<void> {
  for (let start = 0; start < sourceIds.length; start += IDS_AT_ONCE) {
    await tx
      .updateTable("signals")
      .set({ content_hash: "" })
      .where((where) => where.and({ ...scope, content_hash: ERASED }))
      .where("signal_id", "not in", tx.selectFrom("forgotten").select("fingerprint"))
      .where("source_id", "in", sourceIds.slice(start, start + IDS_AT_ONCE))
      .execute();
  }
}
