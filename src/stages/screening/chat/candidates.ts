import type { MessageTraits } from "./message-traits.ts";

export interface Message {
  source_id: string;
  /** Its author, in lower case. */
  name: string;
  isPerson: boolean;
  at: number;
  traits: MessageTraits;
  /** The recent speakers whom it names. */
  mentions: string[];
}

/** An earlier message, and the conversation that it is in. */
export interface Placed {
  message: Message;
  name: string;
  thread: string;
}

/** A conversation that a message could join. The network has to be trained again when `features` change. */
export interface Candidate {
  thread: string;
  features: number[];
}

/** A message, and how many messages ago it was written. */
interface Seen {
  message: Message;
  ago: number;
}

/** What the remembered part of a conversation has to do with a new message. Each `Seen` is the latest of its kind. */
interface Summary {
  thread: string;
  first: Message;
  last: Seen;
  messages: number;
  /** Its share of the latest messages. */
  activity: number;
  speakers: Set<string>;
  hasProblem: boolean;
  /** By the new message's author. */
  own: Seen | undefined;
  ownCount: number;
  /** By someone whom the new message names. */
  named: Seen | undefined;
  /** One that names the new message's author. */
  naming: Seen | undefined;
  /** One in which the author names, or is named by, someone whom the new message names. */
  exchange: Seen | undefined;
  /** The words that it shares with the new message, counted and weighted by their rarity in the channel. */
  shared: number;
  rarity: number;
}

/** This many of the latest conversations are candidates. An older one needs a person or a rare word in common. */
const LATEST = 6;
const MOST_CANDIDATES = 16;
const RARE = 0.5;
/** The channel's pace is the mean pause over this many messages. */
const PACE_MESSAGES = 10;
const MINUTE_MS = 60_000;

/** Brings a count to the size of a flag, which the network learns from best. */
const damped = (count: number): number => Math.log1p(count) / 2;
const flags = (...values: unknown[]): number[] => values.map((value) => (value ? 1 : 0));
const minutes = (later: Message, earlier: Message): number => Math.max(0, later.at - earlier.at) / MINUTE_MS;

/** `recent` is the channel's memory, oldest first, and `byWord` lists the messages in it that use each word. */
export function describeCandidates(message: Message, recent: Placed[], byWord: Map<string, Placed[]>): Candidate[] {
  const all = summarise(message, recent, byWord);
  const latest = (kind: "own" | "named" | "naming" | "exchange"): Seen | undefined =>
    all.reduce<Seen | undefined>(
      (best, each) => ((each[kind]?.ago ?? Infinity) < (best?.ago ?? Infinity) ? each[kind] : best),
      undefined,
    );
  const [own, named, naming, exchange] = [latest("own"), latest("named"), latest("naming"), latest("exchange")];
  const pace = paceOf(recent);
  const mostRarity = Math.max(0, ...all.map(({ rarity }) => rarity));
  const { traits, mentions } = message;
  const nearness = (seen: Seen | undefined): number[] =>
    seen ? [1, 1 / Math.sqrt(seen.ago), 1 / Math.sqrt(1 + minutes(message, seen.message))] : [0, 0, 0];
  const ofMessage = [
    1,
    ...flags(mentions.length, traits.asks, traits.raisesProblem, traits.saysMeToo, traits.advises, traits.continues),
    ...flags(traits.hasLinkOrCode, isCommand(message), naming, traits.thanks, ...traits.manners),
    ...flags(
      own?.message.traits.thanks,
      own?.message.traits.asks,
      own?.message.mentions.length,
      all[0] && isCommand(all[0].last.message),
    ),
    damped(traits.size / 10),
    damped(traits.subject.size),
    damped(pace),
    damped(mostRarity),
    damped(all.filter(({ last }) => last.ago <= PACE_MESSAGES).length),
    damped(all.filter((each) => each.own).length),
    ...nearness(own),
    named ? 1 / Math.sqrt(named.ago) : 0,
    naming ? 1 / Math.sqrt(naming.ago) : 0,
  ];
  return all
    .filter((each, rank) => rank < LATEST || each.own || each.named || each.naming || each.rarity >= RARE)
    .filter((each) => !isSecondFault(message, each))
    .slice(0, MOST_CANDIDATES)
    .map((each) => {
      const { first, last, speakers } = each;
      const [previous, pause] = [last.message, minutes(message, last.message)];
      const isOpener = first.name === message.name;
      const features = ofMessage.concat(
        // How long ago it was active.
        [1 / last.ago, damped(last.ago), damped(all.indexOf(each)), damped(pause), damped(pause / (pace + 1))],
        // What kind of conversation it is.
        [
          damped(each.messages),
          damped(speakers.size),
          damped(previous.traits.size / 10),
          damped(first.traits.size / 10),
        ],
        flags(each.messages === 1, speakers.size === 1, each.hasProblem, first.traits.asks),
        flags(previous.traits.asks, previous.mentions.length, previous.name === first.name, isCommand(previous)),
        flags(previous.traits.thanks, first.source_id === each.thread, last.ago === 1 && isCommand(previous)),
        [each.activity],
        // The author's part in it.
        nearness(each.own),
        flags(isOpener, previous.name === message.name, own && each.own === own, each.own?.message.mentions.length),
        [damped(each.ownCount), each.own ? damped(each.own.message.traits.size / 10) : 0],
        // Who addresses whom.
        nearness(each.named),
        nearness(each.naming),
        flags(named && each.named === named, naming && each.naming === naming, exchange && each.exchange === exchange),
        flags(
          mentions.includes(first.name),
          mentions.includes(previous.name),
          previous.mentions.includes(message.name),
        ),
        flags(
          each.exchange,
          own?.message.mentions.some((other) => speakers.has(other)),
          own && each.naming && each.naming.ago < own.ago,
        ),
        // Shared words.
        [damped(sharedWords(traits, previous.traits)), damped(sharedWords(traits, first.traits))],
        [damped(each.shared), Math.log1p(each.rarity), each.shared / (traits.subject.size + 1)],
        flags(mostRarity > 0 && each.rarity === mostRarity),
      );
      return { thread: each.thread, features };
    });
}

/** The remembered conversations, with the one that was last active first. */
function summarise({ name, mentions, traits }: Message, recent: Placed[], byWord: Map<string, Placed[]>): Summary[] {
  const summaries = new Map<string, Summary>();
  let ago = 0;
  for (const { message, thread } of recent.toReversed()) {
    const seen = { message, ago: ++ago };
    const summary = summaries.get(thread) ?? startSummary(thread, seen);
    if (summary.messages++ === 0) summaries.set(thread, summary);
    summary.first = message;
    if (ago <= PACE_MESSAGES) summary.activity += 1 / PACE_MESSAGES;
    summary.speakers.add(message.name);
    summary.hasProblem ||= message.traits.raisesProblem;
    const [isOwn, isNamed, isNaming] = [
      message.name === name,
      mentions.includes(message.name),
      message.mentions.includes(name),
    ];
    if (isOwn) summary.ownCount++;
    if (isOwn) summary.own ??= seen;
    if (isNamed) summary.named ??= seen;
    if (isNaming) summary.naming ??= seen;
    if (isOwn ? message.mentions.some((other) => mentions.includes(other)) : isNamed && isNaming)
      summary.exchange ??= seen;
  }
  for (const word of traits.subject) {
    const threads = new Set(byWord.get(word)?.map(({ thread }) => summaries.get(thread)));
    for (const summary of threads) {
      if (!summary) continue;
      summary.shared++;
      summary.rarity += 1 / threads.size ** 2;
    }
  }
  return [...summaries.values()];
}

function startSummary(thread: string, last: Seen): Summary {
  return {
    thread,
    first: last.message,
    last,
    messages: 0,
    activity: 0,
    speakers: new Set(),
    hasProblem: false,
    own: undefined,
    ownCount: 0,
    named: undefined,
    naming: undefined,
    exchange: undefined,
    shared: 0,
    rarity: 0,
  };
}

/** The usual pause between messages, in minutes. It is a mean of logarithms, so that one night does not decide it. */
function paceOf(recent: Placed[]): number {
  const latest = recent.slice(-PACE_MESSAGES - 1).map(({ message }) => message);
  const pauses = latest.slice(1).map((message, index) => Math.log1p(minutes(message, latest[index] ?? message)));
  return Math.expm1(pauses.reduce((sum, pause) => sum + pause, 0) / Math.max(1, pauses.length));
}

function sharedWords(a: MessageTraits, b: MessageTraits): number {
  let shared = 0;
  for (const word of a.subject) if (b.subject.has(word)) shared++;
  return shared;
}

/** A command to a bot, which the next message is likely to answer. */
function isCommand({ traits }: Message): boolean {
  return /^[!/][a-z]/.test(traits.text);
}

/**
 * Whether a message reports a fault that shares no word with a conversation, and answers nobody in it. The opener may
 * still add details, unless their only message was a whole report.
 * People who ask for help bring one problem at a time, so the training data cannot teach this. People who give
 * feedback list several, and a wrong join would hide all but one.
 */
function isSecondFault({ name, traits }: Message, { first, last, shared, named, naming }: Summary): boolean {
  if (!traits.reportsFault || shared > 0 || named || naming || traits.continues || traits.saysMeToo || traits.advises)
    return false;
  return first.name !== name || (last.message === first && first.traits.reportsFault);
}
