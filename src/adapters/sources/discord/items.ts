import type { FeedbackItem } from "../../../core/ports/feedback.ts";
import type { Component, Content, Message } from "./schemas.ts";

const REPLY = 19;
/** Plain messages, replies, and what an app posts for a slash or menu command. */
const USER_MESSAGE_TYPES = [0, REPLY, 20, 23];

/** Joins, pins and the pointer that heads a thread are messages too, but nobody wrote them. */
export function isUserMessage({ type }: Message): boolean {
  return USER_MESSAGE_TYPES.includes(type);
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
export function readContent(message: Message): Pick<FeedbackItem, "body" | "evidence"> | undefined {
  const parts = [message, ...message.message_snapshots.map((snapshot) => snapshot.message)];
  const body = parts.map(readText).filter(Boolean).join("\n\n");
  const attachments = parts.flatMap((part) => part.attachments);
  const media = parts.flatMap((part) => flatten(part.components)).flatMap(mediaUrls);
  // An attachment's query is a signature that expires, and would make each reading look like an edit.
  const files = [...attachments.map(({ url }) => url), ...media].map((url) => url.split("?", 1)[0] ?? url);
  if (!body && files.length === 0) return undefined;
  const links = parts.flatMap((part) => part.embeds).flatMap(({ url }) => url ?? []);
  const names = attachments.map(({ filename }) => filename).join("\n");
  return { body: body || names || files.join("\n"), evidence: [...new Set(files), ...links] };
}

/**
 * Beside text, an embed is the preview of a link. Alone, it is how a form or a webhook writes, as are the components
 * of a Components V2 message.
 */
function readText({ content, embeds, components }: Content): string {
  const lines = embeds.flatMap(({ title, description, fields }) => [
    title,
    description,
    ...fields.map(({ name, value }) => `${name}: ${value}`),
  ]);
  const displayed = flatten(components).map((component) => component.content);
  return content || [...lines, ...displayed].filter(Boolean).join("\n");
}

/** Every component, nested ones too, in reading order. */
function flatten(components: Component[]): Component[] {
  return components.flatMap((each) => [
    each,
    ...flatten([...(each.components ?? []), ...(each.accessory ? [each.accessory] : [])]),
  ]);
}

function mediaUrls({ file, media, items }: Component): string[] {
  return [file, media, ...items.map((item) => item.media)].flatMap((each) => each?.url ?? []);
}
