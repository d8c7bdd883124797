import { digest } from "../../../system/ids.ts";
import { textForIdentity } from "../../../system/redaction/frozen/index.ts";
import type { Cursor } from "../cursor.ts";
import type { Entry } from "../entry.ts";
import { MAX_TEXT_LENGTH, TEXT_TOO_LONG } from "../limits.ts";
import type { ChatRecord } from "../shapes/chat-message.ts";

/** What someone sent. One with no `author` is a notice from the app. */
export interface Message {
  line: number;
  stamp: string;
  author?: string | undefined;
  body: string;
  attachments?: string[];
}

/** Takes the next line. At least a longest message's worth of the text after it is left in `cursor.text`. */
export async function takeLine(cursor: Cursor): Promise<string | undefined> {
  while (cursor.text.length <= 2 * MAX_TEXT_LENGTH && !cursor.ended) await cursor.grow();
  if (cursor.text === "") return undefined;
  const end = cursor.text.indexOf("\n");
  const line = end < 0 ? cursor.text : cursor.text.slice(0, end);
  await cursor.skipLine();
  return line;
}

/** Stops growing once the message is long enough to be rejected. */
export function appendLine(message: Message, line: string): void {
  if (message.body.length <= MAX_TEXT_LENGTH) message.body += `\n${line}`;
}

/** Gives each message what a text export lacks: something to know it by, and its order within a minute. */
export async function* toEntries(source: string, messages: AsyncIterable<Message>): AsyncGenerator<Entry> {
  const counts = new Map<string, number>();
  const countEarlier = (key: string): number => {
    const earlier = counts.get(key) ?? 0;
    counts.set(key, earlier + 1);
    return earlier;
  };
  for await (const { line, stamp, author, body, attachments = [] } of messages) {
    if (!author) yield { line, skipped: "a notice from the app" };
    else if (body.length > MAX_TEXT_LENGTH) yield { line, fault: TEXT_TOO_LONG };
    else {
      // Secrets are left out of the hash, so that they cannot be guessed from an id. So is spacing, which editors change.
      const content = digest(await textForIdentity(`${author} ${body}`.normalize("NFKC").replace(/\s+/g, " ")));
      const [twin, position] = [countEarlier(stamp + content), body ? countEarlier(stamp) : 0];
      const record: ChatRecord = { source, stamp, author, body, attachments, content, twin, position };
      yield { line, record, chat: true };
    }
  }
}
