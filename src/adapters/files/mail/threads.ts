import type { Email } from "postal-mime";
import { digest } from "../../../system/ids.ts";

const REPLY_WORDS = "re|aw|sv|vs|antw|odp|res|rif|ynt|回复|回覆|答复|答覆|返信|답장|ответ";
const FORWARD_WORDS = "fwd?|wg|tr|rv|enc|转发|轉寄|轉發|転送|전달";
/** A mailing list's "[name]" may come before "Re:". */
const prefix = (words: string): string => String.raw`(?:\[[^\]]{1,60}\] ?)?(?:${words})(?:\[\d+\])? ?[:：] ?`;
const REPLY = new RegExp(`^(?:${prefix(REPLY_WORDS)})+`, "i");
const FORWARD = new RegExp(`^${prefix(FORWARD_WORDS)}`, "i");

/** What a message's headers say of its place in a conversation. */
export interface Heading {
  id: string | undefined;
  /** The messages that it follows, oldest first. */
  ancestors: string[];
  /** Without "Re:". */
  subject: string;
  saysReply: boolean;
  isForward: boolean;
}

export interface ThreadPlace {
  /** Undefined for a message that opens its thread. */
  thread: string | undefined;
  /** The message that it answers is in this import. */
  hasParent: boolean;
  repeatsSubject: boolean;
}

export function readHeading(email: Email): Heading {
  const written = (email.subject ?? "").replace(/\s+/g, " ").trim();
  const [id] = parseIds(email.messageId);
  const ancestors = new Set([...parseIds(email.references), ...parseIds(email.inReplyTo).slice(0, 1)]);
  return {
    id,
    ancestors: [...ancestors].filter((other) => other !== id),
    subject: written.replace(REPLY, ""),
    saysReply: REPLY.test(written),
    isForward: FORWARD.test(written),
  };
}

/** Ids are hashed, since they look like addresses and often hold one. */
function parseIds(header = ""): string[] {
  const ids = header.match(/(?<=<)[^<>]+(?=>)/g) ?? header.split(/\s+/).filter((word) => word.includes("@"));
  return ids.map((id) => `mail-${digest(id.replace(/\s/g, "")).slice(0, 20)}`);
}

/**
 * Follows the chain upwards, because some programs name only the message that they answer.
 * `roots` remembers the thread of each message passed, so that a long chain is walked only once.
 */
export function placeInThread(
  heading: Heading,
  known: ReadonlyMap<string, Heading>,
  roots: Map<Heading, string | undefined>,
): ThreadPlace {
  const nearest = ({ ancestors }: Heading): Heading | undefined =>
    known.get(ancestors.findLast((id) => known.has(id)) ?? "");
  const visited = new Set([heading.id]);
  const passed: Heading[] = [];
  let thread: string | undefined;
  for (let at: Heading | undefined = heading; at; ) {
    const above = nearest(at);
    if (at.isForward || (above && (visited.has(above.id) || changesTopic(at, above)))) break;
    if (above && roots.has(above)) {
      thread = roots.get(above);
      break;
    }
    thread = above?.id ?? at.ancestors[0] ?? thread;
    visited.add(thread);
    if (above) passed.push(above);
    at = above;
  }
  for (const each of passed) roots.set(each, thread);
  const above = thread === undefined ? undefined : nearest(heading);
  return {
    thread,
    hasParent: above !== undefined && above.id === heading.ancestors.at(-1),
    repeatsSubject: above !== undefined && plainSubject(above) === plainSubject(heading),
  };
}

/** People start a new topic by answering an old message and replacing its subject. */
function changesTopic(heading: Heading, above: Heading): boolean {
  const [own, other] = [plainSubject(heading), plainSubject(above)];
  return !heading.saysReply && !own.includes(other) && !other.includes(own);
}

function plainSubject({ subject }: Heading): string {
  return subject.replace(/\[[^\]]{1,60}\]|\s/g, "").toLowerCase();
}
