import type { Signal } from "../../core/records/signal.ts";
import { oneLine } from "../../core/text.ts";
import type { ClusterFacts } from "../../store/clusters.ts";
import { createKeywordReader } from "../reports/keywords.ts";
import { opensThread } from "../reports/threads.ts";
import { computeRank } from "./rank.ts";
import { collectRankInputs, reportsOrAll, sampleSignals } from "./rank-inputs.ts";

const TITLE_LENGTH = 120;
const LEAST_CROWD = 3;
const READ_LENGTH = 400;
/** Added to a passage's length, so that one common word alone does not win. */
const PADDING_WORDS = 4;
const SENTENCE_END = /(?<=[.!?])\s+|(?<=[。！？\n])/;
export type Facts = Omit<ClusterFacts, "audience">;

/** Derives a problem's title, counts and rank from its signals, which come oldest first. There must be at least one. */
export function deriveFacts(signals: Signal[]): Facts {
  const basis = reportsOrAll(signals);
  const [first] = basis;
  const last = basis.at(-1);
  if (!first || !last) throw new Error("A cluster without signals has no facts.");
  const sample = sampleSignals(basis);
  const inputs = collectRankInputs(signals, sample);
  return {
    title: chooseTitle(signals, sample),
    kind: inputs.kind,
    critical: inputs.critical,
    reports: inputs.reports.length,
    people: inputs.reportTimes.length,
    first_seen: first.created_at,
    last_seen: last.created_at,
    rank: computeRank(inputs, last),
  };
}

/** The first title that someone wrote. For three or more untitled messages, it is their most typical sentence. */
function chooseTitle(signals: Signal[], sample: Signal[]): string {
  const titled = signals.find((signal) => signal.title && opensThread(signal));
  const openers = sample.filter(opensThread);
  if (!titled && openers.length >= LEAST_CROWD)
    return oneLine(
      typicalPassage(openers.map((signal) => signal.verbatim_excerpt.slice(0, READ_LENGTH))),
      TITLE_LENGTH,
    );
  const lead = titled ?? openers[0] ?? sample[0];
  return oneLine(lead?.title.trim() || (lead?.verbatim_excerpt ?? ""), TITLE_LENGTH);
}

/** Finds the passage whose words occur in the most other texts. A tie goes to the earliest. */
function typicalPassage(texts: string[]): string {
  const read = createKeywordReader();
  const passagesByText = texts.map((text) =>
    (text.length > TITLE_LENGTH ? text.split(SENTENCE_END) : [text]).map((passage) => ({
      passage,
      stems: [...new Set(read(passage).map((word) => word.stem))],
    })),
  );
  const otherUses = new Map<string, number>();
  for (const passages of passagesByText)
    for (const stem of new Set(passages.flatMap(({ stems }) => stems)))
      otherUses.set(stem, (otherUses.get(stem) ?? -1) + 1);

  let best = { passage: texts[0] ?? "", score: 0 };
  for (const { passage, stems } of passagesByText.flat()) {
    const score = stems.reduce((sum, stem) => sum + (otherUses.get(stem) ?? 0), 0) / (stems.length + PADDING_WORDS);
    if (score > best.score) best = { passage, score };
  }
  return best.passage;
}
