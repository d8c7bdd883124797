import { UNKNOWN } from "../../../core/records/common.ts";
import type { Signal } from "../../../core/records/signal.ts";
import type { Talk } from "./talk.ts";

/** One author's messages belong together while no pause is longer than this. */
export const BURST_MS = 5 * 60_000;
/** An answer may take this long. */
export const ANSWER_MS = 30 * 60_000;
/** Nobody follows more conversations at once, and a flood must not make each message cost more. */
const MOST_OPEN = 50;
/** With more words for its subject, a message can be understood without the ones before it. */
const FRAGMENT_SUBJECT = 1;
const ECHO_SUBJECT = 3;

export type Message = Pick<Signal, "author" | "author_role" | "created_at"> & { talk: Talk };

interface Conversation {
  thread: string;
  opener: string;
  lastAt: number;
  /** When each person last wrote in it. */
  spoke: Map<string, number>;
  subject: Set<string>;
  hasProblem: boolean;
  /** One of its messages is a whole report, so the next need not be the rest of it. */
  isTold: boolean;
}

/** Untangles the talk of one channel. Messages are given to it in the order of their writing. */
export class Channel {
  /** The one that was last active comes first. */
  #open: Conversation[] = [];

  /** The conversation that a message belongs to, when its source ties it to none. */
  threadFor({ author, author_role, created_at, talk }: Message): string | undefined {
    if (author === UNKNOWN || author_role === "bot" || talk.turns) return undefined;
    const [at, name] = [Date.parse(created_at), author.toLowerCase()];
    const open = this.#open.filter(({ lastAt }) => at - lastAt <= ANSWER_MS);
    const addressed = open.find(({ spoke }) => talk.addressed.some((other) => other !== name && spoke.has(other)));
    const isResponse = talk.advises || (talk.echoes && talk.subject.size <= ECHO_SUBJECT);
    if (addressed && (isResponse || !talk.raises || sharedWords(addressed, talk) > 0)) return addressed.thread;

    const own = open.find(({ spoke }) => spoke.has(name));
    if (own && goesOn(own, name, at, talk) && !(isResponse && !own.hasProblem)) return own.thread;
    if (!isResponse && (author_role !== "staff" || talk.raises)) return undefined;
    const problems = open.filter((each) => each.hasProblem || sharedWords(each, talk) > 0);
    const [closest] = problems.toSorted((a, b) => sharedWords(b, talk) - sharedWords(a, talk));
    // "Login fails for me too" under talk of exports is about something else, and so is a staff announcement.
    const needsSubject = talk.advises ? false : talk.echoes ? talk.raises && talk.subject.size > 0 : true;
    return closest && (!needsSubject || sharedWords(closest, talk) > 0) ? closest.thread : undefined;
  }

  hear({ author, created_at, talk }: Message, thread: string): void {
    const [at, name] = [Date.parse(created_at), author.toLowerCase()];
    const known = this.#open.find((conversation) => conversation.thread === thread);
    const conversation = known ?? {
      thread,
      opener: name,
      lastAt: at,
      spoke: new Map(),
      subject: new Set(),
      hasProblem: false,
      isTold: false,
    };
    conversation.lastAt = at;
    conversation.spoke.set(name, at);
    conversation.hasProblem ||= talk.raises || talk.advises;
    conversation.isTold ||= talk.raises && talk.standsAlone;
    for (const word of talk.subject) conversation.subject.add(word);
    this.#open = [conversation, ...this.#open.filter((other) => other !== conversation)].slice(0, MOST_OPEN);
  }
}

function sharedWords({ subject }: Conversation, talk: Talk): number {
  const shared = [...talk.subject].filter((word) => subject.has(word));
  // One Chinese character is half a word.
  return Math.floor(shared.reduce((sum, word) => sum + (word.length > 1 ? 1 : 0.5), 0));
}

/** Whether someone who has written in a conversation is still in it. A second, different problem starts another. */
function goesOn(conversation: Conversation, name: string, at: number, talk: Talk): boolean {
  const spokeAt = conversation.spoke.get(name) ?? 0;
  const wasAnswered = conversation.lastAt > spokeAt;
  if (at - spokeAt > BURST_MS && !wasAnswered) return false;
  if (!talk.raises || talk.advises || talk.echoes || talk.continues) return true;
  if (sharedWords(conversation, talk) > 0) return true;
  return (
    conversation.opener === name && (!conversation.isTold || !talk.standsAlone || talk.subject.size <= FRAGMENT_SUBJECT)
  );
}
