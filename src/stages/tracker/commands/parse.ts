import { plainLine } from "../../../core/control-characters.ts";

export interface ParsedCommand {
  /** In lower case. Empty after a bare `/hearsay`. */
  name: string;
  /** The rest of the first line. */
  words: string;
  /** The lines below it that are its author's own, and that a reader sees. */
  below: string[];
}

/** A quotation, a code block, a signature, a mail's "On Monday, Ada wrote:", or another command. */
const NOT_OWN_WORDS = /^\s*(?:>|```|~~~|-{2,}$|_{3,}$|-+ ?Original Message|Sent from my |\/hearsay\b)|^On .* wrote:$/i;
const LIST_MARK = /^(?:[-*+]|\d{1,3}[.)])\s+(?:\[[ xX]\]\s+)?/;

/** Reads what follows `/hearsay` in a comment. */
export function parseCommand(text: string): ParsedCommand {
  const [first = "", ...rest] = withoutHtmlComments(text)
    .split(/\r\n|[\r\n]/)
    .map((line) => plainLine(line.replaceAll("\t", "  ")).trimEnd());
  const [, name = "", words = ""] = /^\s*(\S*)\s*(.*)$/s.exec(first) ?? [];
  return { name: name.toLowerCase().replace(/[:,.!]$/, ""), words, below: listOwnLines(rest) };
}

function listOwnLines(lines: string[]): string[] {
  const end = lines.findIndex((line) => NOT_OWN_WORDS.test(line));
  if (end < 0) return lines;
  // A mail program says whom it quotes in any language, and may wrap that line.
  const last = lines.slice(0, end).findLastIndex(Boolean);
  const isAttribution = lines[end]?.startsWith(">") && lines[last]?.endsWith(":");
  return lines.slice(0, isAttribution ? lines.lastIndexOf("", last) + 1 : end);
}

/** The forge hides them, so nobody who reads the command knows that they are there. */
function withoutHtmlComments(text: string): string {
  return text.replace(/<!--[\s\S]*?(?:-->|$)/g, "");
}

/** All that its author wrote after the command's name, as one text. */
export function fullText({ words, below }: Omit<ParsedCommand, "name">): string {
  return [words, ...below].join("\n").trim();
}

/** The rest of the first line, and each item of a list below it. An indented line continues its item. */
export function listCases({ words, below }: Omit<ParsedCommand, "name">): string[] {
  const cases = [words];
  let isInItem = false;
  for (const line of below) {
    const text = line.trim();
    const isItem = LIST_MARK.test(text);
    isInItem = isItem || (isInItem && /^\s/.test(line));
    if (isItem) cases.push(text.replace(LIST_MARK, ""));
    else if (isInItem) cases.push(`${cases.pop()} ${text}`);
  }
  return cases.filter((text) => /[\p{L}\p{N}]/u.test(text));
}

const ISSUE =
  /^(?:of\s+)?<?(?:#|([\w.-]+\/[\w.-]+)#|(https?:\/\/\S+?)\/issues\/)?(\d{1,9})(?:[/#?]\S*)?>?(?=[.,:;]?(?:\s|$))/i;

/**
 * The number of the issue that the words start with: `#12`, `12`, `owner/name#12` or its link. An issue of another
 * repository gives none. `pageUrl` is any issue's or comment's link in this one.
 */
export function parseIssueNumber(words: string, scope: string, pageUrl: string): number | undefined {
  const [, repository = scope, link, number] = ISSUE.exec(words) ?? [];
  const isLinkHere = !link || pageUrl.toLowerCase().startsWith(`${link.toLowerCase()}/issues/`);
  return number && isLinkHere && repository.toLowerCase() === scope.toLowerCase() ? Number(number) : undefined;
}
