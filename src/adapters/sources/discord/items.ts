import type { FeedbackItem } from "../../../core/ports/feedback.ts";
import type { Content, Message } from "./schemas.ts";

const PLAIN = 0;
const REPLY = 19;

/** Joins, pins and the pointer that heads a thread are messages too, but nobody wrote them. */
export function isWritten({ type }: Message): boolean {
  return type === PLAIN || type === REPLY;
}

/** A forward carries a reference as well, but answers nothing. */
export function repliedTo({ type, message_reference }: Message): string | undefined {
  return (type === REPLY && message_reference?.message_id) || undefined;
}

export function isFromBot({ author, webhook_id }: Message): boolean {
  return Boolean(author.bot || webhook_id);
}

export function messageUrl(guild: string, channel: string, id: string): string {
  return `https://discord.com/channels/${guild}/${channel}/${id}`;
}

/** What a message says, with what it forwards. Undefined when that is nothing. */
export function contentOf(message: Message): Pick<FeedbackItem, "body" | "evidence"> | undefined {
  const parts = [message, ...message.message_snapshots.map((snapshot) => snapshot.message)];
  const body = parts.map(textOf).filter(Boolean).join("\n\n");
  // An attachment's query is a signature that expires, and would make each reading look like an edit.
  const attachments = parts
    .flatMap((part) => part.attachments)
    .map(({ filename, url }) => ({ type: "attachment", name: filename, url: url.split("?", 1)[0] ?? url }));
  const links = parts.flatMap((part) => part.embeds).flatMap(({ url }) => (url ? [{ type: "link", url }] : []));
  if (!body && attachments.length === 0) return undefined;
  return { body: body || attachments.map(({ name }) => name).join("\n"), evidence: [...attachments, ...links] };
}

/** Beside text, an embed is the preview of a link. Alone, it is how a form or a webhook writes. */
function textOf({ content, embeds }: Content): string {
  return content || embeds.flatMap(({ title, description }) => [title, description].filter(Boolean)).join("\n");
}
