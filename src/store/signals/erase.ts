import { UNKNOWN } from "../../core/records/common.ts";
import { ERASED } from "../../core/records/signal.ts";
import { chunks } from "../chunks.ts";
import { eraseIdempotentAnswers } from "../idempotency.ts";
import { eraseLabel } from "../labels.ts";
import { dropAnswersAbout } from "../model-calls.ts";
import { eraseMessages } from "../outbox.ts";
import { eraseProposalsFrom } from "../proposals.ts";
import { rowsWhere } from "../rows.ts";
import type { Db, SignalRow } from "../schema.ts";
import { eraseVectors } from "../vectors.ts";
import { insertIfNew, updateRows } from "../writing.ts";
import type { Scope } from "./read.ts";

const ERASED_FIELDS: Partial<SignalRow> = {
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
};

/**
 * Erases the signals of items that were deleted at their source, and says how many. The next grouping takes them out of
 * the index and their problems.
 */
export async function eraseSignals(tx: Db, scope: Scope, sourceIds: readonly string[]): Promise<number> {
  let erased = 0;
  for (const source_id of sourceIds) {
    const signal = await rowsWhere(tx, "signals", { ...scope, source_id })
      .select(["signal_id", "cluster_id"])
      .where("content_hash", "<>", ERASED)
      .executeTakeFirst();
    if (!signal) continue;
    await eraseSignalText(tx, signal.signal_id);
    if (signal.cluster_id) await eraseTitleAndLogs(tx, signal.cluster_id);
    erased++;
  }
  return erased;
}

/** Empties a signal, and drops all that was derived from its text: revisions, vectors, labels, model answers and drafts. */
export async function eraseSignalText(tx: Db, signal_id: string): Promise<void> {
  await updateRows(tx, "signals", { signal_id }, ERASED_FIELDS);
  await dropAnswersAbout(tx, signal_id);
  await eraseIdempotentAnswers(tx);
  await eraseVectors(tx, signal_id);
  await tx.deleteFrom("signal_revisions").where("signal_id", "=", signal_id).execute();
  await eraseLabel(tx, signal_id);
  await eraseProposalsFrom(tx, signal_id);
  // A reply's template may have quoted the signal.
  await eraseMessages(tx, { signal_id });
}

/** Forgetting a signal also erases these two, which a deletion at the source leaves. */
export async function eraseLinkAndLanguage(tx: Db, signal_id: string): Promise<void> {
  await updateRows(tx, "signals", { signal_id }, { source_url: null, language: UNKNOWN });
}

/** Blanks a problem's title, which comes from a report, and its agents' logs, which may repeat their prompts. */
export async function eraseTitleAndLogs(tx: Db, cluster_id: string): Promise<void> {
  await tx.updateTable("clusters").set({ title: "(deleted)" }).where("cluster_id", "=", cluster_id).execute();
  await tx.updateTable("clusters").set({ title: "(merged)" }).where("merged_into", "=", cluster_id).execute();
  await tx.updateTable("agent_runs").set({ log: "" }).where("cluster_id", "=", cluster_id).execute();
}

/**
 * Lets erased signals be stored anew when their source shows them again, which means that they were restored there. One
 * that was forgotten stays erased.
 */
export async function liftErasure(tx: Db, scope: Scope, sourceIds: readonly string[]): Promise<void> {
  for (const some of chunks(sourceIds)) {
    await tx
      .updateTable("signals")
      .set({ content_hash: "" })
      .where((where) => where.and({ ...scope, content_hash: ERASED }))
      .where("signal_id", "not in", tx.selectFrom("forgotten").select("fingerprint"))
      .where("source_id", "in", some)
      .execute();
  }
}

/** Keeps out of the store whatever has this fingerprint, and says whether the fingerprint is new. */
export function addForgotten(tx: Db, fingerprint: string): Promise<boolean> {
  return insertIfNew(tx, "forgotten", { fingerprint });
}
