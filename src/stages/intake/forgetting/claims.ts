import { UNKNOWN } from "../../../core/records/common.ts";
import { nameKey, type Signal } from "../../../core/records/signal.ts";
import { TELLING, weightOf } from "../../../domain/reports/common-words.ts";
import type { SignalText } from "../../../domain/reports/parse-text.ts";
import { threadKey } from "../../../domain/reports/threads.ts";
import { joinKeys, rangeOfEach, readPhrases, readWords, type Word } from "../../../domain/reports/words.ts";
import { Claim, type Claims, factKey, type Lookup } from "./fingerprints.ts";
import { findPasted, findQuoted } from "./layout.ts";
import { MOST_OF_TEXT } from "./quotes.ts";

/** A stored signal, one of its revisions, or an item that is about to be stored. */
export type Message = SignalText & Pick<Signal, "signal_id" | "source" | "source_scope" | "thread" | "author">;

/** A text of fewer characters, such as "same here", is something that its writer may well say again. */
const SHORTEST_OWN_TEXT = 40;
/** With no author to go by, a whole text must also weigh this much, as a telling word among four others does. */
const DISTINCT_TEXT = TELLING + 4;
/** A text of only common words must have this many. */
const LONG_TEXT_WORDS = 12;
/** A phrase that later messages use as their own in this many threads is a form's or a program's. */
const CROWD = 10;

export const threadFact = (message: Message): string => factKey("thread", threadKey(message));
export const nameFact = (message: Message, name: string): string => factKey("name", threadKey(message), nameKey(name));
/** With no source, the name is forgotten in every source. */
export const authorFact = (name: string, source = ""): string => factKey("author", nameKey(name), source.toLowerCase());

/** A message's words as a whole, and its body's alone, since a copy may have lost the title. */
function wholeTexts({ title, verbatim_excerpt }: SignalText): Word[][] {
  const body = readWords(verbatim_excerpt);
  return title ? [[...readWords(title), ...body], body] : [body];
}

/** Whether the message is a forgotten text again, under the same author or none. */
export function isCopy(message: Message, lookup: Lookup): boolean {
  const [whole = []] = wholeTexts(message);
  return lookup(factKey("text", nameKey(message.author), joinKeys(whole))) !== undefined;
}

/** Adds what a forgotten message says to `claims`. `composed` is the claim on the words that are not pasted. */
export function claimMessage(claims: Claims, message: Message, composed: Claim): void {
  const { signal_id, author, title, verbatim_excerpt } = message;
  for (const text of [title, verbatim_excerpt]) {
    const words = readWords(text);
    const pasted = rangeOfEach(words, findPasted(text));
    // Without a comparison, nothing shows that the words which the message quotes are someone else's.
    const quotedIn = composed === Claim.unchecked ? rangeOfEach(words, findQuoted(text)) : [];
    for (const { key, start, end } of readPhrases(text, words)) {
      if (quotedIn[start]?.form === "block") continue;
      const claim = pasted.slice(start, end).some(Boolean) ? Claim.pasted : composed;
      if (claim > (claims.get(key) ?? -1)) claims.set(key, claim);
    }
  }

  const facts = [threadFact(message)];
  if (author !== UNKNOWN) {
    facts.push(nameFact(message, author), factKey("writer", signal_id), factKey("writer", signal_id, nameKey(author)));
  }
  for (const fact of facts) claims.set(fact, Claim.own);
}

/** Adds the facts by which `isCopy` knows the message's text. */
export function claimWholeText(claims: Claims, message: Message): void {
  const facts: string[] = [];
  for (const words of wholeTexts(message)) {
    const text = joinKeys(words);
    const weight = words.reduce((sum, { key }) => sum + weightOf(key), 0);
    const isDistinct = words.length > 3 && weight >= (weight > words.length ? DISTINCT_TEXT : LONG_TEXT_WORDS);
    if (isDistinct) facts.push(factKey("text", UNKNOWN, text));
    if (isDistinct || text.length >= SHORTEST_OWN_TEXT) facts.push(factKey("text", nameKey(message.author), text));
  }
  for (const fact of facts) claims.set(fact, Claim.own);
}

type Dated = Message & Pick<Signal, "created_at">;

/** Works out which phrases in some forgotten messages are their writers' own, by comparing them with all the others. */
export class ClaimFinder {
  readonly claims: Claims = new Map();
  readonly #firstUse = new Map<string, Dated>();
  readonly #laterThreads = new Map<string, Set<string>>();

  addForgotten(message: Dated): void {
    const claims: Claims = new Map();
    claimMessage(claims, message, Claim.own);
    claimWholeText(claims, message);
    for (const [key, claim] of claims) {
      if (claim > (this.claims.get(key) ?? -1)) this.claims.set(key, claim);
      const first = this.#firstUse.get(key);
      if (!first || message.created_at < first.created_at) this.#firstUse.set(key, message);
    }
  }

  /** Gives up the phrases of a text that is nobody's, such as an issue template. */
  addBoilerplate(text: string): void {
    for (const { key } of readPhrases(text, readWords(text), true)) {
      if (this.claims.has(key)) this.claims.set(key, Claim.others);
    }
  }

  /** The phrases that a text has in common with the forgotten messages. */
  listShared({ title, verbatim_excerpt }: SignalText): string[] {
    const shared = new Set<string>();
    for (const text of [title, verbatim_excerpt]) {
      for (const { key } of readPhrases(text, readWords(text))) if (this.claims.has(key)) shared.add(key);
    }
    return [...shared];
  }

  /** Gives up the phrases that this message shows to be other people's too. */
  compare(message: Dated): void {
    for (const text of [message.title, message.verbatim_excerpt]) this.#compareText(message, text);
  }

  #compareText(message: Dated, text: string): void {
    const words = readWords(text);
    const phrases = [...readPhrases(text, words)];
    const shared = phrases.filter(({ key }) => this.claims.has(key));
    if (shared.length === 0) return;
    const quotedIn = rangeOfEach(words, findQuoted(text));
    const isAnonymousCopy = message.author === UNKNOWN && shared.length >= MOST_OF_TEXT * phrases.length;
    for (const { key, start } of shared) {
      const first = this.#firstUse.get(key);
      const form = quotedIn[start]?.form;
      // An earlier message can quote a later one, once it is edited.
      if (!first || form === "block") continue;
      if (first.author !== UNKNOWN && (isAnonymousCopy || nameKey(first.author) === nameKey(message.author))) continue;
      const isEarlier = message.created_at < first.created_at;
      if (isEarlier || (!form && this.#countLater(key, message) >= CROWD)) this.claims.set(key, Claim.others);
    }
  }

  #countLater(key: string, message: Message): number {
    const threads = this.#laterThreads.get(key) ?? new Set();
    if (threads.size < CROWD) this.#laterThreads.set(key, threads.add(threadKey(message)));
    return threads.size;
  }
}
