import { digest } from "../../../system/ids.ts";
import { type ItemResult, type ShapeContext, skipIfEmpty } from "./shape.ts";
import { readDateField } from "./values.ts";

/** A message in a text export of WhatsApp or LINE. */
export type ChatRecord = {
  source: string;
  stamp: string;
  author: string;
  body: string;
  attachments: string[];
  /** A hash of the author and the text. */
  content: string;
  /** How many earlier messages have the same stamp and content. */
  twin: number;
  /** How many earlier messages have the same stamp. */
  position: number;
};

/** The id does not depend on other messages, except equal ones, so it is the same in a longer export. */
export function readChatMessage(record: ChatRecord, context: ShapeContext): ItemResult {
  const { source, stamp, author, body, attachments, content, twin, position } = record;
  const sent = readDateField(stamp, "the time", context) ?? "";
  return skipIfEmpty({
    source,
    source_scope: context.scope,
    source_id: digest([sent, content, twin]),
    // A stamp may have only minutes, so milliseconds keep the messages in their order.
    created_at: sent.replace(/000Z$/, `${String(Math.min(position, 999)).padStart(3, "0")}Z`),
    title: "",
    body,
    author,
    evidence: attachments.length > 0 ? attachments : undefined,
  });
}
