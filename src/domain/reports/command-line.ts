/**
 * At the start of what a reader sees: blank lines and up to three spaces do not show, but four make a code block.
 * `/hearsay-bot` and `/hearsay/cases` are other words.
 */
const COMMAND = /^(?:[ \t]*[\r\n])* {0,3}\/hearsay(?![\p{L}\p{N}_/.-])/iu;

/** What follows `/hearsay` in a comment that starts with it. */
export function commandText(comment: string): string | undefined {
  return COMMAND.test(comment) ? comment.replace(COMMAND, "") : undefined;
}
