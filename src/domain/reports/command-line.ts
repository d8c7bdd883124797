/** At the very start, so that what is quoted, fenced or indented is none. `/hearsay-bot` and `/hearsay/cases` are other words. */
const COMMAND = /^\/hearsay(?![\p{L}\p{N}_/.-])/iu;

/** What follows `/hearsay` in a comment that starts with it. */
export function commandText(comment: string): string | undefined {
  return COMMAND.test(comment) ? comment.replace(COMMAND, "") : undefined;
}
