import type { Project } from "../../domain/project.ts";
import { rowsWhere } from "../../store/rows.ts";
import { yieldOrAbort } from "../../system/yield.ts";
import { TfIdf } from "./baseline.ts";
import { groupsOf, type Link, ORIGINS, type Origin } from "./confirmed.ts";
import { type History, share, textsOf } from "./history.ts";

const LIST_LENGTH = 10;
const FEWEST = 10;
/** The baseline compares each with the whole history, so only the latest are scored. */
const MOST = 1000;

interface Recall {
  recall_at_1: number | null;
  recall_at_10: number | null;
}

export interface DuplicateScores {
  links: Record<Origin, number>;
  /** Reports that have a confirmed earlier twin. */
  duplicates: number;
  needed: number;
  scored: number;
  hearsay: Recall | null;
  baseline: Recall | null;
}

/** How often a confirmed duplicate's list of similar earlier signals has one of its group. */
export async function scoreDuplicates(
  project: Project,
  history: History,
  links: readonly Link[],
): Promise<DuplicateScores> {
  const { db } = project.store;
  const groups = groupsOf(links);
  const named = new Set(links.flatMap(({ reports }) => reports.map(({ report }) => report)));
  const duplicates = [...named].filter((report) => groups.get(report) !== report).sort((a, b) => a - b);
  const counts = Object.fromEntries(
    ORIGINS.map((origin) => [origin, links.filter((link) => link.origin === origin).length]),
  );
  const found = { links: counts as Record<Origin, number>, duplicates: duplicates.length, needed: FEWEST };
  if (duplicates.length < FEWEST) return { ...found, scored: 0, hearsay: null, baseline: null };

  const queries = new Set(duplicates.slice(-MOST));
  const ranks = { hearsay: [] as number[], baseline: [] as number[] };
  const index = new TfIdf();
  for await (const { entry, title, text } of textsOf(db, history.entries.slice(0, (duplicates.at(-1) ?? 0) + 1))) {
    const document = index.read(title, text);
    if (queries.has(entry.position)) {
      const isTwin = (report = Number.POSITIVE_INFINITY): boolean =>
        report < entry.report && groups.get(report) === groups.get(entry.report);
      const stored = await rowsWhere(db, "signals", { signal_id: entry.signal_id })
        .select("similar")
        .executeTakeFirstOrThrow();
      ranks.hearsay.push(stored.similar.findIndex(({ signal_id }) => isTwin(history.byId.get(signal_id)?.report)));
      const nearest = index.nearest(document, LIST_LENGTH);
      ranks.baseline.push(nearest.findIndex((place) => isTwin(history.entries[place]?.report)));
      project.progress({ message: "Scoring duplicates", done: ranks.hearsay.length, total: queries.size });
      await yieldOrAbort(project.signal);
    }
    index.add(document);
  }
  return { ...found, scored: queries.size, hearsay: recallOf(ranks.hearsay), baseline: recallOf(ranks.baseline) };
}

/** A rank of -1 is a miss. */
function recallOf(ranks: readonly number[]): Recall {
  const within = (places: number): number | null =>
    share(ranks.filter((rank) => rank >= 0 && rank < places).length, ranks.length);
  return { recall_at_1: within(1), recall_at_10: within(LIST_LENGTH) };
}
