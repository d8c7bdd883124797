import type { Notice, NoticeItem, NoticeSection } from "../../core/records/notice.ts";
import { defuse } from "../markup/defuse.ts";

/** How one service spells the parts of a message. */
export interface Markup {
  /** Makes the service show text as it is. */
  escape(text: string): string;
  bold(escaped: string): string;
  code(text: string): string;
  link(url: string): string;
  /** The most characters in one message. */
  limit: number;
}

export const PLAIN: Markup = {
  escape: (text) => text,
  bold: (text) => text,
  code: (text) => text,
  link: (url) => url,
  limit: Number.POSITIVE_INFINITY,
};

/** Chats and mail programs link a bare domain too, such as example.com. */
const DOT_IN_NAME = /(?<=[\p{L}\p{N}])\.(?=\p{L}{2})/gu;

export function headline({ project, urgent, summary }: Notice): string {
  return `${urgent ? "Urgent, " : "Hearsay, "}${project}: ${summary}`;
}

/** The notice as one message. To fit the limit it lists fewer items of its longest sections, and counts the rest. */
export function renderNotice(notice: Notice, markup: Markup): string {
  const listed = notice.sections.map(({ items }) => items.map((item) => renderItem(item, markup)));
  for (;;) {
    const sections = notice.sections.map((section, at) => renderSection(section, listed[at] ?? [], notice, markup));
    const note = notice.note ? [markup.escape(notice.note)] : [];
    const text = [markup.bold(markup.escape(headline(notice))), ...sections, ...note].join("\n\n");
    if (text.length <= markup.limit) return text;
    const most = Math.max(0, ...listed.map(({ length }) => length));
    if (most === 0) return text.slice(0, markup.limit);
    listed.findLast(({ length }) => length === most)?.pop();
  }
}

function renderSection({ heading, count }: NoticeSection, items: string[], notice: Notice, markup: Markup): string {
  const head = heading === notice.summary ? [] : [markup.bold(markup.escape(heading))];
  const more = items.length > 0 && count > items.length ? [`• and ${count - items.length} more`] : [];
  return [...head, ...items, ...more].join("\n");
}

function renderItem({ subject, title, why, url, command }: NoticeItem, markup: Markup): string {
  const quote = (text: string): string => markup.escape(defuse(text).replace(DOT_IN_NAME, ".\u200b"));
  // A command has to survive pasting, so it is defused only if an imported id has put a mention or a link in it.
  const code = (text: string): string => markup.code(/@|:\/\//.test(text) ? defuse(text) : text);
  const name =
    title && subject ? `${quote(title)} (${code(subject)})` : title ? quote(title) : subject && code(subject);
  const action = command && (command.startsWith("/") ? `Comment there: ${code(command)}` : code(command));
  const lines = [name, why && quote(why), url && markup.link(url), action];
  return `• ${lines.filter(Boolean).join("\n   ")}`;
}
