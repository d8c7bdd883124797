import type { Embeddable } from "../../domain/models/embeddings.ts";
import type { Project } from "../../domain/project.ts";
import { learnMeaning, type MeaningJudge } from "./classifier/meaning.ts";
import { headingVectors } from "./headings.ts";
import { latestLabels } from "./learning.ts";

const FEWEST_EXAMPLES = 20;
const MOST_EXAMPLES = 1000;
/** One screening asks the sentence model about at most this many signals, so that a large import does not wait long. */
const MOST_CALLS = 2000;

export type CloseCallScorer = (signals: readonly Embeddable[]) => Promise<Map<string, number[]>>;

/**
 * A close call is a signal whose words leave its kind open. The returned function gives the sentence model's score for
 * each kind, by signal id. It learns from the labelled signals when it is first used.
 */
export function createCloseCallScorer(project: Project): CloseCallScorer {
  let learnt: Promise<MeaningJudge | undefined> | undefined;
  let allowance = project.config.embeddings === "off" ? 0 : MOST_CALLS;
  return async (signals) => {
    const asked = signals.slice(0, allowance);
    if (asked.length === 0) return new Map();
    allowance -= asked.length;
    learnt ??= learn(project);
    const judge = await learnt;
    const found = judge && (await headingVectors(project, asked));
    return new Map(found ? [...found].map(([signal_id, vector]) => [signal_id, judge(vector)]) : []);
  };
}

async function learn(project: Project): Promise<MeaningJudge | undefined> {
  const { db } = project.store;
  const labelled = await db
    .selectFrom(latestLabels(db, MOST_EXAMPLES).where("kind", "is not", null).as("latest"))
    .innerJoin("signals", "signals.signal_id", "latest.signal_id")
    .select(["latest.signal_id", "latest.kind", "title", "verbatim_excerpt", "visibility"])
    .orderBy("latest.signal_id")
    .execute();
  const found = labelled.length < FEWEST_EXAMPLES ? undefined : await headingVectors(project, labelled);
  const examples = labelled.flatMap(({ signal_id, kind }) => {
    const vector = found?.get(signal_id);
    return vector && kind ? [{ vector, kind }] : [];
  });
  return examples.length < FEWEST_EXAMPLES ? undefined : learnMeaning(examples);
}
