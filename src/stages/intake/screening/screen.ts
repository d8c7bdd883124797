import { Kind, type Relevance, type Signal } from "../../../core/records/signal.ts";
import type { SignalLabel } from "../../../store/migrations/002-intake.ts";
import { criticalOf, type Lexicon, signsIn } from "./cues.ts";
import { type Description, describe } from "./describe.ts";
import { featuresOf } from "./features.ts";
import { isReadable } from "./language.ts";
import { kindPrior, noisePrior } from "./priors.ts";
import { read } from "./reading.ts";
import { type Model, predict, softmax } from "./regression.ts";

/** The cues, and what people's labels have taught of kind and of relevance, if anything. */
export interface Classifier {
  lexicon: Lexicon;
  kind?: Model;
  relevance?: Model;
}

export type Screening = Description &
  Pick<Signal, "kind" | "relevance" | "labelled_by" | "confidence" | "critical" | "visibility">;

/** What is known of a signal besides its text: a person's label, and its vector from a sentence model. */
export type Given = Pick<SignalLabel, "kind" | "relevance"> & { meaning?: Float32Array | undefined };

const SURE_OF_KIND = 0.45;
const SURE_OF_NOISE = 0.7;

/** Everything that is inferred about a signal. What `label` says is kept. */
export function screen(classifier: Classifier, signal: Signal, label: Given): Screening {
  const reading = read(signal);
  const signs = signsIn(classifier.lexicon, reading);
  const description = describe(signal, reading);
  const features = classifier.kind || classifier.relevance ? featuresOf(reading) : new Map<number, number>();
  const judge = (model: Model | undefined, prior: number[]): number[] =>
    model ? predict(model, { features, prior }) : softmax(prior);

  const chances = judge(classifier.kind, kindPrior(signs, reading));
  const [, noise = 0] = judge(classifier.relevance, noisePrior(signs, reading, signal.verbatim_excerpt));
  const critical = criticalOf(signs) ?? signal.critical;
  const isRead = isReadable(description.language);
  const isNoise = noise >= SURE_OF_NOISE && isRead && !critical && (label.kind ?? "other") === "other";
  const chance = isNoise ? noise : Math.max(...chances);
  const kind = label.kind ?? (isNoise ? "other" : (Kind.options[chances.indexOf(chance)] ?? "other"));
  const isSure = label.kind !== null || (isRead && chance >= SURE_OF_KIND);

  let relevance: Relevance = "uncertain";
  if (isNoise) relevance = "irrelevant";
  else if (critical || (isSure && kind !== "other")) relevance = "relevant";
  return {
    ...description,
    kind,
    relevance: label.relevance ?? relevance,
    labelled_by: (label.kind ?? label.relevance) ? "person" : "classifier",
    // Only a person is ever certain, which is how an exported record shows whose word its kind is.
    confidence: label.kind ? 1 : Math.min(0.99, Math.round(chance * 100) / 100),
    critical,
    visibility: critical === "security" ? "private" : signal.visibility,
  };
}
