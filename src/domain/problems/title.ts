import type { Signal } from "../../core/records/signal.ts";
import { oneLine } from "../../core/text.ts";
import { createKeywordReader } from "../reports/keywords.ts";
import { opensThread } from "../reports/threads.ts";

const TITLE_LENGTH = 120;
const LEAST_CROWD = 3;
const READ_LENGTH = 400;
/** Added to a passage's length, so that one common word alone does not win. */
const PADDING_WORDS = 4;
const SENTENCE_END = /(?<=[.!?])\s+|(?<=[。！？\n])/;

/** The first title that someone wrote. For three or more untitled messages, it is their most typical sentence. */
export function chooseTitle(signals: Signal[], sample: Signal[]): string {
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
