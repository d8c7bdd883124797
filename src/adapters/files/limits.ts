/** Characters in one row as the file spells it. Escapes and nested comments make it larger than its text. */
export const MAX_ROW_LENGTH = 16_000_000;
/** Characters in one signal's title and body together. */
export const MAX_TEXT_LENGTH = 2_000_000;
export const MAX_DEPTH = 64;

export const ROW_TOO_LONG = `the row is longer than ${MAX_ROW_LENGTH.toLocaleString("en-US")} characters; shorten or split it`;
export const TEXT_TOO_LONG = `the text is longer than ${MAX_TEXT_LENGTH.toLocaleString("en-US")} characters; shorten or split it`;
export const TOO_DEEP = `the row is nested more than ${MAX_DEPTH} levels deep; flatten it`;
