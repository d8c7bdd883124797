import { Kind } from "../../../core/records/signal.ts";
import { read, type Written } from "../../../domain/reports/reading.ts";
import type { SignalLabel, StoredClassifier } from "../../../store/schema.ts";
import { type Lexicon, signsIn } from "./cues.ts";
import { featuresOf } from "./features.ts";
import { kindPrior, noisePrior } from "./priors.ts";
import type { Example } from "./regression.ts";

export type Labelled = Written & Pick<SignalLabel, "kind" | "relevance">;
export type Question = StoredClassifier["name"];

export const CLASSES: Record<Question, number> = { kind: Kind.options.length, relevance: 2 };

/** What labelled signals can teach about one question. */
export function examplesOf(lexicon: Lexicon, question: Question, labelled: readonly Labelled[]): Example[] {
  // Until a person has ruled on relevance, kinds alone would teach that nothing is ever noise.
  if (!labelled.some((signal) => signal[question] !== null)) return [];
  return labelled.flatMap((signal) => {
    const answer = question === "kind" ? signal.kind && Kind.options.indexOf(signal.kind) : noiseAnswer(signal);
    if (answer === null) return [];
    const reading = read(signal);
    const signs = signsIn(lexicon, reading);
    const prior = question === "kind" ? kindPrior(signs, reading) : noisePrior(signs, reading, signal.verbatim_excerpt);
    return [{ features: featuresOf(reading), prior, answer }];
  });
}

function noiseAnswer({ kind, relevance }: Labelled): number | null {
  if (relevance === "irrelevant") return 1;
  return relevance === "relevant" || (kind ?? "other") !== "other" ? 0 : null;
}
