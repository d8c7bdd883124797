import { UNKNOWN } from "../../../core/records/common.ts";
import type { Signal } from "../../../core/records/signal.ts";
import type { MessageTraits } from "./message-traits.ts";

/** One author's messages belong together while no pause is longer than this. */
export const BURST_MS = 5 * 60_000;
/** A conversation stays open for an answer this long after its last message. */
export const ANSWER_MS = 30 * 60_000;
/** At most this many conversations are open at once, so that a flood does not make each message cost more. */
const MOST_OPEN = 50;
/** A message with at most this many subject words is a fragment, which needs the ones before it to be understood. */
const FRAGMENT_SUBJECT = 1;
const ME_TOO_SUBJECT = 3;

export type Message = Pick<Signal, "author" | "author_role" | "created_at"> & { traits: MessageTraits };

interface Conversation {
  thread: string;
  opener: string;
  lastAt: number;
  /** When each person last wrote in it. */
  lastSpokeAt: Map<string, number>;
  subject: Set<string>;
  hasProblem: boolean;
  /** One of its messages is a whole report, so its author's next message may be about something else. */
  hasWholeReport: boolean;
}

/** Splits one channel's messages into conversations. They must be given in the order in which they were written. */
export class Channel {
  /** The one that was last active comes first. */
  #open: Conversation[] = [];

  /** The conversation that a message belongs to, when its source ties it to none. */
  threadFor({ author, author_role, created_at, traits }: Message): string | undefined {
    if (author === UNKNOWN || author_role === "bot" || traits.changesSubject) return undefined;
    const [at, name] = [Date.parse(created_at), author.toLowerCase()];
    const open = this.#open.filter(({ lastAt }) => at - lastAt <= ANSWER_MS);
    const addressed = open.find(({ lastSpokeAt }) =>
      traits.addressed.some((other) => other !== name && lastSpokeAt.has(other)),
    );
    const isResponse = traits.advises || (traits.saysMeToo && traits.subject.size <= ME_TOO_SUBJECT);
    if (addressed && (isResponse || !traits.raisesProblem || sharedWords(addressed, traits) > 0))
      return addressed.thread;

    const own = open.find(({ lastSpokeAt }) => lastSpokeAt.has(name));
    if (own && staysInConversation(own, name, at, traits) && !(isResponse && !own.hasProblem)) return own.thread;
    if (!isResponse && (author_role !== "staff" || traits.raisesProblem)) return undefined;
    const problems = open.filter((each) => each.hasProblem || sharedWords(each, traits) > 0);
    const [closest] = problems.toSorted((a, b) => sharedWords(b, traits) - sharedWords(a, traits));
    // "Login fails for me too" under talk of exports is about something else, and so is a staff announcement.
    const needsSubject = traits.advises
      ? false
      : traits.saysMeToo
        ? traits.raisesProblem && traits.subject.size > 0
        : true;
    return closest && (!needsSubject || sharedWords(closest, traits) > 0) ? closest.thread : undefined;
  }

  addMessage({ author, created_at, traits }: Message, thread: string): void {
    const [at, name] = [Date.parse(created_at), author.toLowerCase()];
    const known = this.#open.find((conversation) => conversation.thread === thread);
    const conversation = known ?? {
      thread,
      opener: name,
      lastAt: at,
      lastSpokeAt: new Map(),
      subject: new Set(),
      hasProblem: false,
      hasWholeReport: false,
    };
    conversation.lastAt = at;
    conversation.lastSpokeAt.set(name, at);
    conversation.hasProblem ||= traits.raisesProblem || traits.advises;
    conversation.hasWholeReport ||= traits.raisesProblem && traits.standsAlone;
    for (const word of traits.subject) conversation.subject.add(word);
    this.#open = [conversation, ...this.#open.filter((other) => other !== conversation)].slice(0, MOST_OPEN);
  }
}

function sharedWords({ subject }: Conversation, traits: MessageTraits): number {
  const shared = [...traits.subject].filter((word) => subject.has(word));
  // One Chinese character is half a word.
  return Math.floor(shared.reduce((sum, word) => sum + (word.length > 1 ? 1 : 0.5), 0));
}

/** Whether someone who has written in a conversation is still in it. A second, different problem starts another. */
function staysInConversation(conversation: Conversation, name: string, at: number, traits: MessageTraits): boolean {
  const spokeAt = conversation.lastSpokeAt.get(name) ?? 0;
  const wasAnswered = conversation.lastAt > spokeAt;
  if (at - spokeAt > BURST_MS && !wasAnswered) return false;
  if (!traits.raisesProblem || traits.advises || traits.saysMeToo || traits.continues) return true;
  if (sharedWords(conversation, traits) > 0) return true;
  return (
    conversation.opener === name &&
    (!conversation.hasWholeReport || !traits.standsAlone || traits.subject.size <= FRAGMENT_SUBJECT)
  );
}
