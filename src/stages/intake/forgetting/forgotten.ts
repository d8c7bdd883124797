import { UNKNOWN } from "../../../core/records/common.ts";
import { nameKey } from "../../../core/records/signal.ts";
import type { SignalText } from "../../../domain/reports/parse-text.ts";
import { readWords } from "../../../domain/reports/words.ts";
import type { Db } from "../../../store/schema.ts";
import { type Forgettings, readForgettings } from "../../../store/signals/erase.ts";
import { blankPullAuthors } from "../../../store/source-pulls.ts";
import { digest } from "../../../system/ids.ts";
import type { PreparedItem } from "../prepare.ts";
import { contentHash, signalIdOf } from "../signal-rows.ts";
import { authorFact, claimMessage, claimWholeText, isCopy, type Message, nameFact, threadFact } from "./claims.ts";
import { Claim, type Claims, factKey, type Lookup, lookupIn, remember } from "./fingerprints.ts";
import { eraseNames } from "./names.ts";
import { eraseQuotations } from "./quotes.ts";

/** Answers what has been forgotten, from fingerprints alone. */
export class Forgotten {
  readonly lookup: Lookup;
  /** The ids of forgotten signals, and the unsalted hashes of authors and texts that format 25 kept. */
  readonly #plain: ReadonlySet<string>;

  constructor(lookup: Lookup, plain: Iterable<string> = []) {
    this.lookup = lookup;
    this.#plain = new Set(plain);
  }

  static from({ forgotten, fingerprints }: Forgettings): Forgotten {
    return new Forgotten(lookupIn(fingerprints), forgotten);
  }

  /** `source` is where the name was seen. */
  hasAuthor(name: string, source: string): boolean {
    return ["", source.toLowerCase()].some(
      (where) => this.#knows(authorFact(name, where)) || this.#hadHash(["author", nameKey(name), where]),
    );
  }

  /** Whether the message is one that was forgotten, is a copy of one, or is by a forgotten author. */
  hasMessage(message: Message): boolean {
    return this.#hasId(message) || this.hasWords(message);
  }

  /** The same, whatever the message's id. */
  hasWords(message: Message): boolean {
    const { author, source, title, verbatim_excerpt } = message;
    return (
      (author !== UNKNOWN && this.hasAuthor(author, source)) ||
      isCopy(message, this.lookup) ||
      this.#hadHash(["text", nameKey(author), title, verbatim_excerpt])
    );
  }

  /** Returns a function that blanks forgotten words and names in the texts of someone else's message. */
  eraserFor(message: Message): (text: string) => string {
    const inThread = this.#knows(threadFact(message));
    const isName = (name: string): boolean =>
      this.hasAuthor(name, message.source) || (inThread && this.#knows(nameFact(message, name)));
    return (text) =>
      eraseNames(eraseQuotations(text, this.lookup, inThread ? "thread" : "elsewhere"), isName, inThread);
  }

  /** Whether the forgotten signal with this id is known to be someone else's, as when another file reuses the id. */
  isAnothers(signal_id: string, author: string): boolean {
    const isWriterKnown = author !== UNKNOWN && this.#knows(factKey("writer", signal_id));
    return isWriterKnown && !this.#knows(factKey("writer", signal_id, nameKey(author)));
  }

  #hasId({ signal_id, author }: Message): boolean {
    return this.#plain.has(signal_id) && !this.isAnothers(signal_id, author);
  }

  #knows(fact: string): boolean {
    return this.lookup(fact) !== undefined;
  }

  #hadHash(parts: string[]): boolean {
    return this.#plain.size > 0 && this.#plain.has(digest(parts));
  }
}

/** Blanks what has been forgotten in a further text that comes with a stored message. */
export async function loadEraser(tx: Db, message: Message): Promise<(text: string) => string> {
  const forgettings = await readForgettings(tx);
  return isEmpty(forgettings) ? String : Forgotten.from(forgettings).eraserFor(message);
}

function isEmpty({ forgotten, fingerprints }: Forgettings): boolean {
  return forgotten.length + fingerprints.length === 0;
}

/** The links of a message, less those that stood only in what was erased from it. */
export function remainingEvidence<Link>(evidence: Link[], before: SignalText, after: SignalText): Link[] {
  const isIn = ({ title, verbatim_excerpt }: SignalText, link: Link): boolean =>
    [title, verbatim_excerpt].some((text) => text.includes(String(link)));
  return evidence.filter((link) => !isIn(before, link) || isIn(after, link));
}

function asMessage(item: PreparedItem): Message {
  const { source, source_scope, source_id, thread = source_id, author = UNKNOWN, title, body } = item;
  return { signal_id: signalIdOf(item), source, source_scope, thread, author, title, verbatim_excerpt: body };
}

/** The items as they may be stored: with forgotten words blanked, and undefined in place of a forgotten message. */
export async function withoutForgotten(
  tx: Db,
  items: readonly PreparedItem[],
): Promise<ReadonlyArray<PreparedItem | undefined>> {
  const forgettings = await readForgettings(tx);
  if (isEmpty(forgettings)) return items;
  let forgotten = Forgotten.from(forgettings);
  const refused = new Set(items.filter((item) => forgotten.hasMessage(asMessage(item))));

  // Others may quote what a forgotten author writes later, or a text of which format 25 kept only one hash.
  const claims: Claims = new Map();
  for (const message of [...refused].map(asMessage)) {
    claimMessage(claims, message, Claim.unchecked);
    if (forgotten.hasWords(message)) claimWholeText(claims, message);
  }
  for (const key of claims.keys()) if (forgotten.lookup(key) !== undefined) claims.delete(key);
  await remember(tx, claims);
  if (claims.size > 0) forgotten = Forgotten.from(await readForgettings(tx));
  return items.map((item) => (refused.has(item) ? undefined : blankItem(forgotten, item)));
}

export async function blankForgottenPullAuthors(tx: Db): Promise<void> {
  const forgettings = await readForgettings(tx);
  if (forgettings.forgotten.length + forgettings.fingerprints.length === 0) return;
  const forgotten = Forgotten.from(forgettings);
  await blankPullAuthors(tx, (name, source) => forgotten.hasAuthor(name, source));
}

function blankItem(forgotten: Forgotten, item: PreparedItem): PreparedItem | undefined {
  const message = asMessage(item);
  const erase = forgotten.eraserFor(message);
  const [title, body] = [erase(item.title), erase(item.body)];
  const stated = item.inferred_problem && erase(item.inferred_problem);
  if (title === item.title && body === item.body && stated === item.inferred_problem) return item;
  if (item.author === undefined && readWords(`${title} ${body}`).length === 0) return undefined;
  const evidence = item.evidence && remainingEvidence(item.evidence, message, { title, verbatim_excerpt: body });
  return { ...item, title, body, evidence, inferred_problem: undefined, sent_hash: contentHash(item) };
}
