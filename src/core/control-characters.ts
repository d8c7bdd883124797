/** A terminal's colour, cursor, title and link sequences. The dashboard shares this file, so it cannot use `node:util`. */
const ESCAPE_SEQUENCE =
  // biome-ignore lint/suspicious/noControlCharactersInRegex: these are what it removes
  /(?:\u001b\[|\u009b)[0-?]*[ -/]*[@-~]|(?:\u001b\]|\u009d)[^\p{Cc}]*(?:\u0007|\u001b\\|\u009c)|\u001b[()][0-~]/gu;
/** C0 and C1 but for tab and newline, and what reorders a line. Joiners and direction marks stay, since names need them. */
const CONTROL = /[^\P{Cc}\t\n]|[\u202a-\u202e\u2066-\u2069]/gu;
const LINE_SEPARATOR = /[\u0085\u2028\u2029]/g;
const BREAKS_AND_TABS = /[\t-\r\u0085\u2028\u2029]+/g;

/** The fields of a report that are shown among Hearsay's own words, where a line break could forge a line. */
const ONE_LINE_FIELDS = new Set(
  "author title source source_scope source_id source_url thread labels language os app_version".split(" "),
);

/** Outside text must not move the cursor, recolour the screen or reorder a line. */
export function inert(text: string): string {
  return text.replace(ESCAPE_SEQUENCE, "").replace(LINE_SEPARATOR, "\n").replace(CONTROL, "");
}

/** As `inert`, with a space for each line break or tab. */
export function plainLine(text: string): string {
  return inert(text.replace(BREAKS_AND_TABS, " "));
}

/** A copy of `value` in which every string is inert, and a name or a title is on one line. */
export function inertCopy<Value>(value: Value): Value {
  return JSON.parse(JSON.stringify(value), (key, child: unknown) => {
    if (!ONE_LINE_FIELDS.has(key)) return typeof child === "string" ? inert(child) : child;
    const flatten = (each: unknown): unknown => (typeof each === "string" ? plainLine(each) : each);
    return Array.isArray(child) ? child.map(flatten) : flatten(child);
  });
}

/** Indented JSON that is safe to print. It also escapes the control characters that `JSON.stringify` leaves as they are. */
export function toInertJson(value: unknown): string {
  const toEscape = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return String(JSON.stringify(value, null, 2))
    .replace(CONTROL, toEscape)
    .replace(LINE_SEPARATOR, toEscape);
}
