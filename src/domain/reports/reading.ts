import type { Signal } from "../../core/records/signal.ts";
import { proseOf, READ_CHARACTERS, stem, wordsOf } from "./words.ts";

export type Written = Pick<Signal, "title" | "verbatim_excerpt" | "labels">;

/** A signal's text, taken apart once for everything that screens it. */
export interface Reading {
  title: string;
  prose: string;
  labels: readonly string[];
  /** Stemmed. */
  titleWords: string[];
  bodyWords: string[];
  /** The words of the whole body, templates and code included. Only a taught classifier can use them. */
  markup(): string[];
}

const LONGEST_TITLE = 300;

export function read(signal: Written): Reading {
  const title = signal.title.slice(0, LONGEST_TITLE);
  const prose = proseOf(signal.verbatim_excerpt);
  const [titleWords, bodyWords] = [wordsOf(title).map(stem), wordsOf(prose).map(stem)];
  const markup = (): string[] => wordsOf(signal.verbatim_excerpt.slice(0, READ_CHARACTERS));
  return { title, prose, labels: signal.labels, titleWords, bodyWords, markup };
}
