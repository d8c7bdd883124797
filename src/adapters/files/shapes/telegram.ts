import { isRecord, type RawRecord, toRecord } from "../entry.ts";
import { pickFields } from "./fields.ts";
import { namesSource, statedVisibility, withFormerReading } from "./plain-row.ts";
import { type Shape, type ShapeContext, skipIfEmpty } from "./shape.ts";
import { readDateField, toShortText, toText } from "./values.ts";

const OWN_KEYS = ["date_unixtime", "from_id", "text_entities", "actor", "actor_id"];
/** Marks a message that a reply does not continue. */
const NO_THREAD = "";

/** A message in Telegram Desktop's JSON. The object around it is its chat. */
export const telegramMessage: Shape = {
  matches: (record) =>
    (record.type === "message" || record.type === "service") &&
    "text" in record &&
    !namesSource(record) &&
    OWN_KEYS.some((key) => key in record),

  read(record, context, chat = {}) {
    const [id, chatId, chatType] = [toShortText(record.id), toShortText(chat.id), toText(chat.type)];
    const scope = chatId ?? toShortText(pickFields(record).source_scope) ?? context.scope;
    if (record.type === "service") {
      // Every message in a forum's topic is written as a reply to the notice that created the topic.
      context.replyRoots.set(`${scope} ${id}`, NO_THREAD);
      return [{ skipped: "a notice from Telegram" }];
    }
    const file = [record.photo, record.file].map(toText).find((path) => path !== "" && !path.startsWith("("));
    const attachment = record.media_type === "sticker" ? undefined : (toShortText(record.file_name) ?? file);
    const isFromAdmins = record.from_id === `channel${chatId}` && !("forwarded_from" in record);
    // Old exports give a message that was never edited a date in 1970.
    const edited = toText(record.edited).startsWith("1970") ? undefined : (record.edited_unixtime ?? record.edited);
    const item = skipIfEmpty({
      source: "telegram",
      source_scope: scope,
      source_id: id,
      source_url: chatId && id && /supergroup|channel/.test(chatType) ? `https://t.me/c/${chatId}/${id}` : undefined,
      thread: id && findReplyRoot(record, id, scope, context),
      created_at: readDateField(record.date_unixtime ?? record.date, "date", context),
      source_updated_at: readDateField(edited, "edited", context),
      title: "",
      body: [record.text].flat().map(partText).join("").trim() || toText(toRecord(record.poll).question),
      author: readAuthor(record, context),
      author_role: isFromAdmins ? "staff" : undefined,
      visibility: chatType === "" || chatType.startsWith("public") ? statedVisibility(record) : "private",
      evidence: attachment ? [attachment] : undefined,
    });
    return ["body" in item ? withFormerReading(item, record, context) : item];
  },
};

/** Code and the addresses behind links are kept as Markdown. Bold, italics and the like are only their words. */
function partText(part: unknown): string {
  if (!isRecord(part)) return toText(part);
  const [text, href] = [toText(part.text), toText(part.href)];
  if (part.type === "pre") return `\n\`\`\`${toText(part.language)}\n${text}\n\`\`\`\n`;
  if (part.type === "code" && !/[`\n]/.test(text)) return `\`${text}\``;
  return href && href !== text ? `[${text}](${href})` : text;
}

/** Many people share a display name, so all but the first to use one get their id after it. A deleted account has none. */
function readAuthor(record: RawRecord, context: ShapeContext): string | undefined {
  const [name, id] = [toShortText(record.from), toShortText(record.from_id)];
  if (!name || !id) return name ?? id;
  context.nameHolders ??= new Map();
  const { nameHolders } = context;
  if (!nameHolders.has(name)) nameHolders.set(name, id);
  return nameHolders.get(name) === id ? name : `${name} (${id})`;
}

function findReplyRoot(record: RawRecord, id: string, scope: string, { replyRoots }: ShapeContext): string {
  const parent = "reply_to_peer_id" in record ? undefined : toShortText(record.reply_to_message_id);
  const known = replyRoots.get(`${scope} ${parent}`);
  // A parent from before the export's period may be a topic, so only its first reply follows it.
  if (parent && known === undefined) replyRoots.set(`${scope} ${parent}`, NO_THREAD);
  const root = (parent && (known ?? parent)) || id;
  replyRoots.set(`${scope} ${id}`, root);
  return root;
}
