import { stripVTControlCharacters } from "node:util";

const COLOURED = process.stdout.isTTY && !process.env.NO_COLOR && process.env.TERM !== "dumb";

type Style = (text: string) => string;

function style(on: number, off: number): Style {
  return (text) => (COLOURED && text !== "" ? `\u001b[${on}m${text}\u001b[${off}m` : text);
}

export const bold: Style = style(1, 22);
export const dim: Style = style(2, 22);
export const red: Style = style(31, 39);
export const green: Style = style(32, 39);
export const yellow: Style = style(33, 39);
export const cyan: Style = style(36, 39);

/** Only a pass is green: what was skipped or not seen must never look like one. */
export function outcome(word: string): string {
  if (word === "pass" || word === "passed") return green(word);
  return word === "fail" || word === "failed" ? red(word) : yellow(word.replace("_", " "));
}

// biome-ignore lint/suspicious/noControlCharactersInRegex: these are what it removes
const CONTROL_CODES = /[\u0000-\u0008\u000b-\u001f\u007f-\u009f\u202a-\u202e\u2066-\u2069]/g;

/** Outside text must not move the cursor, recolour the screen or reorder a line. */
export function inert(text: string): string {
  return stripVTControlCharacters(text).replace(CONTROL_CODES, "");
}

/** A copy of `value` in which every string is inert. */
export function inertCopy<Value>(value: Value): Value {
  return JSON.parse(JSON.stringify(value), (_, child) => (typeof child === "string" ? inert(child) : child));
}
