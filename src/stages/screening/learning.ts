import { type Selectable, type SelectQueryBuilder, sql } from "kysely";
import type { Project } from "../../domain/project.ts";
import { READ_CHARACTERS } from "../../domain/reports/words.ts";
import { saveLearning } from "../../store/labels.ts";
import type { Db, SignalLabel, StoredClassifier, Tables } from "../../store/schema.ts";
import { yieldOrAbort } from "../../system/yield.ts";
import { buildLexicon, type Lexicon } from "./classifier/cues.ts";
import { decodeModel, encodeModel, train } from "./classifier/regression.ts";
import type { Classifier } from "./classifier/screen.ts";
import { CLASSES, examplesOf, type Labelled } from "./classifier/teach.ts";

/** Raise it when the features or the encoding change: weights of another format are learnt again. */
const FORMAT = 2;
/** Keeps the cost of learning the same however large a project grows. */
const MOST_EXAMPLES = 2000;

/** The classifier as the store has it. Labelled signals are read only if a label has changed since it last learnt. */
export async function loadClassifier(project: Project): Promise<Classifier> {
  const classifier: Classifier = { lexicon: buildLexicon() };
  for (const stored of await project.store.db.selectFrom("classifiers").selectAll().execute()) {
    const isCurrent = stored.learnt_version === stored.labels_version && (stored.format === FORMAT || !stored.weights);
    const weights = isCurrent ? stored.weights : await learn(project, classifier.lexicon, stored);
    if (weights) classifier[stored.name] = decodeModel(weights, CLASSES[stored.name]);
  }
  return classifier;
}

async function learn(project: Project, lexicon: Lexicon, stored: StoredClassifier): Promise<Uint8Array | null> {
  const { name, labels_version } = stored;
  const examples = examplesOf(lexicon, name, await latestLabelled(project.store.db));
  const weights = examples.length > 0 ? encodeModel(await train(examples, () => yieldOrAbort(project.signal))) : null;
  await project.store.transaction((tx) => saveLearning(tx, { name, labels_version, weights, format: FORMAT }));
  return weights;
}

/** Corrections come first, then the newest labels. */
export function latestLabels(
  db: Db,
  most: number,
): SelectQueryBuilder<Tables, "signal_labels", Selectable<SignalLabel>> {
  return db
    .selectFrom("signal_labels")
    .selectAll()
    .orderBy(sql`corrected_by is null`)
    .orderBy("labelled_at", "desc")
    .orderBy("signal_id")
    .limit(most);
}

/** By id, which shuffles them. */
function latestLabelled(db: Db): Promise<Labelled[]> {
  return (
    db
      .selectFrom(latestLabels(db, MOST_EXAMPLES).as("latest"))
      .innerJoin("signals", "signals.signal_id", "latest.signal_id")
      .select(["latest.kind", "latest.relevance", "title"])
      // With the label that gives the answer in sight, it would learn nothing of the words.
      .select(sql<string[]>`case when mapped_from is null then labels else '[]' end`.as("labels"))
      .select(sql<string>`substr(verbatim_excerpt, 1, ${sql.lit(READ_CHARACTERS)})`.as("verbatim_excerpt"))
      .orderBy("latest.signal_id")
      .execute()
  );
}
