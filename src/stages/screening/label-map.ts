import { sql } from "kysely";
import { type LabelMap, type LabelMeaning, labelKey } from "../../core/config/labels.ts";
import { Critical, Kind, type Signal } from "../../core/records/signal.ts";
import type { Project } from "../../domain/project.ts";
import { chunks } from "../../store/chunks.ts";
import { replaceMappedLabels, saveLabelMapDigest } from "../../store/labels.ts";
import { rowsWhere } from "../../store/rows.ts";
import type { Db, SignalLabel } from "../../store/schema.ts";
import { AWAITS_SCREENING } from "../../store/signals/read.ts";
import { queueAllForScreening, queueForScreening } from "../../store/signals/screening.ts";
import { digest } from "../../system/ids.ts";
import { yieldOrAbort } from "../../system/yield.ts";

type Mapped = Pick<SignalLabel, "kind" | "relevance"> & Pick<Signal, "critical"> & { mapped_from: string };

/** A person's label makes a bot's issue a report, and one that Hearsay opened would count its reporter twice. */
const IS_OWN_ISSUE = sql<boolean>`(author_role = 'bot' and exists (select 1 from tracker_issues own where opened_for is not null
  and own.source = signals.source and own.source_scope = signals.source_scope and cast(own.number as text) = signals.source_id))`;

/** Reads a signal's labels by the map. Labels that disagree on the kind, or on relevance, say nothing of it. */
export function labelReader(map: LabelMap): (labels: readonly string[]) => Mapped {
  const meanings = new Map(Object.entries(map).map(([label, meaning]) => [labelKey(label), meaning]));
  return (labels) => {
    const known = labels.filter((label) => meanings.has(labelKey(label)));
    const said = new Set(known.map((label) => meanings.get(labelKey(label))));
    const sole = <Meaning extends LabelMeaning>(options: readonly Meaning[]): Meaning | null => {
      const [first = null, second] = options.filter((option) => said.has(option));
      return second ? null : first;
    };
    return {
      kind: sole(Kind.options),
      relevance: sole(["relevant", "irrelevant"]),
      critical: Critical.options.find((critical) => said.has(critical)) ?? null,
      mapped_from: known.join(", "),
    };
  };
}

function digestOf(map: LabelMap): string {
  return digest(Object.entries(map).sort());
}

/** Whether the `labels` map differs from the one that the stored signals were screened with. */
export async function hasLabelMapChanged({ store, config }: Pick<Project, "store" | "config">): Promise<boolean> {
  const last = await rowsWhere(store.db, "screened_with", { setting: "labels" }).selectAll().executeTakeFirst();
  return (last?.digest ?? digestOf({})) !== digestOf(config.labels);
}

/**
 * Stores what the `labels` map says of each signal that awaits screening, as a person's label. When the map has
 * changed, it does so for every signal.
 */
export async function applyLabelMap(project: Project): Promise<void> {
  const { store, config } = project;
  const isNew = await hasLabelMapChanged(project);
  if (!isNew && Object.keys(config.labels).length === 0) return;
  const read = labelReader(config.labels);
  const concerned = await store.db
    .selectFrom("signals")
    .leftJoin("signal_labels", "signal_labels.signal_id", "signals.signal_id")
    .select("signals.signal_id")
    .where(sql<boolean>`(mapped_from is not null or (signal_labels.signal_id is null and labels <> '[]'))`)
    .$if(!isNew, (query) => query.where(AWAITS_SCREENING))
    .execute();
  for (const ids of chunks(concerned.map(({ signal_id }) => signal_id))) {
    await yieldOrAbort(project.signal);
    await store.transaction((tx) => relabel(tx, ids, read));
  }
  if (!isNew) return;
  // What the classifier guessed before it had the map deserves a second look.
  await store.transaction(async (tx) => {
    await queueAllForScreening(tx);
    await saveLabelMapDigest(tx, digestOf(config.labels));
  });
}

async function relabel(tx: Db, ids: string[], read: ReturnType<typeof labelReader>): Promise<void> {
  const signals = await tx
    .selectFrom("signals")
    .leftJoin("signal_labels as given", "given.signal_id", "signals.signal_id")
    .select(["signals.signal_id", "labels", "created_at", "given.kind", "given.relevance"])
    .where("signals.signal_id", "in", ids)
    .where(sql<boolean>`(mapped_from is not null or given.signal_id is null)`)
    .where(sql<boolean>`not ${IS_OWN_ISSUE}`)
    .execute();
  const changed = signals.flatMap(({ signal_id, labels, created_at, ...earlier }) => {
    const { kind, relevance, mapped_from } = read(labels);
    if (kind === earlier.kind && relevance === earlier.relevance) return [];
    return [{ signal_id, kind, relevance, mapped_from, corrected_by: null, labelled_at: created_at }];
  });
  if (changed.length === 0) return;
  await replaceMappedLabels(tx, changed);
  await queueForScreening(
    tx,
    changed.map(({ signal_id }) => signal_id),
  );
}
