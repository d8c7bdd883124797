import { Cursor } from "../cursor.ts";
import type { Entry } from "../entry.ts";
import type { Archive } from "../zip.ts";
import { findLineLayout, readLine } from "./line.ts";
import { toEntries } from "./messages.ts";
import { withoutMarks } from "./stamps.ts";
import { findWhatsAppLayout, readWhatsApp } from "./whatsapp.ts";

const HEAD_LINES = 500;
/** Android names the chat after its title, in the phone's language. Other text files in the ZIP are attachments. */
const CHAT_FILE = /(?:^|\/)(?:_chat|[^/]*whatsapp[^/]*)\.txt$/i;

/** The messages at the cursor, or undefined if its text is not a chat that WhatsApp or LINE exported. */
export function readChat(cursor: Cursor, fewestMessages = 1): AsyncIterable<Entry> | undefined {
  const lines = cursor.text
    .split("\n", HEAD_LINES)
    .map((line) => line.slice(0, 300).trimStart())
    .filter((line) => line !== "");
  const whatsApp = findWhatsAppLayout(lines);
  const layout = whatsApp ?? findLineLayout(lines);
  if (!layout || lines.filter((line) => layout.test(withoutMarks(line))).length < fewestMessages) return undefined;
  return whatsApp ? toEntries("whatsapp", readWhatsApp(cursor, layout)) : toEntries("line", readLine(cursor, layout));
}

/** The messages in WhatsApp's ZIP, or undefined for any other ZIP. */
export async function readZippedChat(archive: Archive): Promise<AsyncIterable<Entry> | undefined> {
  const texts = [...archive.sizes.keys()].filter((path) => /\.txt$/i.test(path));
  const named = texts.filter((path) => CHAT_FILE.test(path));
  const [part, another] = named.length > 0 ? named : texts;
  if (!part || another) return undefined;
  const cursor = new Cursor([(await archive.read(part)).replace(/\r\n?/g, "\n")].values());
  await cursor.peek();
  const entries = readChat(cursor);
  return entries && inPart(entries, part);
}

async function* inPart(entries: AsyncIterable<Entry>, part: string): AsyncGenerator<Entry> {
  for await (const entry of entries) yield { ...entry, part };
}
