/** Characters in one row as the file spells it. Escapes and nested comments make it larger than its text. */
export const MAX_ROW_LENGTH = 16_000_000;
/** Characters in one signal's title and body together. */
export const MAX_TEXT_LENGTH = 2_000_000;
export const MAX_DEPTH = 64;

export const ROW_TOO_LONG = `the row is longer than ${MAX_ROW_LENGTH.toLocaleString("en-US")} characters; shorten or split it`;
export const TEXT_TOO_LONG = `the text is longer than ${MAX_TEXT_LENGTH.toLocaleString("en-US")} characters; shorten or split it`;
export const TOO_DEEP = `the row is nested more than ${MAX_DEPTH} levels deep; flatten it`;

export const MEGABYTE = 1_000_000;
/** One message of mail, with its attachments. */
export const MAX_MAIL_BYTES = 64 * MEGABYTE;
export const MAIL_TOO_LARGE = `the message is larger than ${MAX_MAIL_BYTES / MEGABYTE} MB; remove its attachments`;
/**
 * Sizes are measured after unpacking. Text packs about 10 to 1, so a ZIP that packs over 200 to 1 is refused as a bomb,
 * unless it unpacks to 20 MB or less.
 */
export const ZIP_LIMITS = {
  files: 200_000,
  bytes: 4000 * MEGABYTE,
  fileBytes: 200 * MEGABYTE,
  ratio: 200,
  bytesAtAnyRatio: 20 * MEGABYTE,
};
export const WORKBOOK_LIMITS = { bytes: 200 * MEGABYTE, cells: 20_000_000 };
