import type { Literal } from "../../syntax/index.ts";
import type { Replacement } from "./replace.ts";

/** A word or a whole number in a string. The first three choices step over its opening, escapes and placeholders. */
const PIECE =
  /^\w*#*["'`]|\\(?:u\{\w+\}|u\w{4}|x\w{2}|.)|%\w|(__proto__|[A-Za-z]{3,}|(?<![\d.])[1-9]\d{2,8}(?!\.?\d))/g;
const WHOLE_NUMBER = /^[1-9]\d{0,8}$/;
const MAX_INT32 = 2 ** 31 - 1;
/** Limits of the clock and the calendar. */
const UNITS = [12, 23, 24, 28, 29, 30, 31, 59, 60, 365, 366, 3599, 3600, 86_399, 86_400];

/** Names that tend to share a bug. A real fix for one of them mends the others too. */
const CLASSES = [
  ["valueOf", "hasOwnProperty", "isPrototypeOf", "toLocaleString", "toString", "constructor", "__proto__"],
  ["setdefault", "popitem", "fromkeys", "items", "keys", "values"],
  ["nonlocal", "elif", "finally", "lambda", "class", "def", "import", "yield"],
];

/** A word or a number in a test's literals, wherever it occurs. */
export interface Part {
  text: string;
  isNumber: boolean;
  places: Place[];
}

interface Place extends Replacement {
  literal: Literal;
}

export interface Neighbour {
  /** `near` and `far` keep the length. A `sibling` is another member of the word's class. */
  kind: "near" | "far" | "shorter" | "longer" | "sibling";
  text: string;
}

/** The parts of `literals`, in their order. Fractions, 0, 1, 2 and symbols are too often a bug's subject to count. */
export function listParts(literals: readonly Literal[]): Part[] {
  const parts = new Map<string, Part>();
  for (const place of literals.flatMap(listPlaces)) {
    const { text } = place;
    const part = parts.get(text.toLowerCase()) ?? { text, isNumber: WHOLE_NUMBER.test(text), places: [] };
    parts.set(text.toLowerCase(), { ...part, places: [...part.places, place] });
  }
  return [...parts.values()];
}

function listPlaces(literal: Literal): Place[] {
  const { text, start, end } = literal.node;
  if (literal.kind === "number")
    return WHOLE_NUMBER.test(text) && Number(text) > 2 ? [{ start, end, text, literal }] : [];
  return [...text.matchAll(PIECE)].flatMap(({ 1: piece, index }) =>
    piece ? { start: start + index, end: start + index + piece.length, text: piece, literal } : [],
  );
}

export function listNeighbours({ text, isNumber }: Part): Neighbour[] {
  const all = isNumber ? neighboursOfNumber(text) : neighboursOfWord(text);
  return all.filter((each, at) => each.text !== text && all.findIndex((other) => other.text === each.text) === at);
}

function neighboursOfNumber(text: string): Neighbour[] {
  const value = Number(text);
  const ofKind = (kind: Neighbour["kind"], number: number): Neighbour => ({ kind, text: String(number) });
  const byLength = (kind: Neighbour["kind"], number: number): Neighbour => {
    const growth = String(number).length - text.length;
    return ofKind(growth > 0 ? "longer" : growth < 0 ? "shorter" : kind, number);
  };
  const otherLead = ((Number(text[0]) + 3) % 9) + 1;
  return [
    // A step of 28 keeps a year's calendar, and a remainder by 2, 4 or 7.
    ...[1, -1, 28].map((step) => byLength("near", value + step)),
    byLength("far", Number(otherLead + text.slice(1))),
    byLength("far", Math.floor(value / 10) || value),
    // These keep the last digits, the divisors, and the length modulo 3.
    ...[Number(`1${text}`), value * 1000].map((number) => ofKind("longer", number > MAX_INT32 ? value : number)),
  ];
}

function neighboursOfWord(word: string): Neighbour[] {
  const [head, last] = [word.slice(0, -1), word.slice(-1)];
  const siblings = CLASSES.find((members) => members.includes(word))?.filter((member) => member !== word) ?? [];
  return [
    { kind: "near", text: head + nextLetter(last) },
    { kind: "near", text: nextLetter(word.slice(0, 1)) + word.slice(1) },
    { kind: "shorter", text: word.slice(0, 1) + word.slice(2) },
    { kind: "longer", text: head + head.slice(-1) + last },
    // Twelve more letters keep the length modulo 2, 3 and 4, by which encodings pad.
    { kind: "longer", text: head + head.slice(-1).repeat(12) + last },
    ...siblings.slice(0, 3).map((text): Neighbour => ({ kind: "sibling", text })),
  ];
}

/** Keeps the case, and keeps a hexadecimal digit one. */
function nextLetter(letter: string): string {
  return { f: "a", z: "g", F: "A", Z: "G", _: "x" }[letter] ?? String.fromCharCode(letter.charCodeAt(0) + 1);
}

/** Puts the neighbour in every place, so that an expected value which repeats the input stays right. */
export function substitute(part: Part, { text: neighbour }: Neighbour): Replacement[] {
  const spell = (like: string): string => {
    if (like === part.text) return neighbour;
    if (like === like.toUpperCase()) return neighbour.toUpperCase();
    const lower = neighbour.toLowerCase();
    return like === like.toLowerCase() ? lower : lower.slice(0, 1).toUpperCase() + lower.slice(1);
  };
  return part.places.map(({ start, end, text }) => ({ start, end, text: spell(text) }));
}

/** A change to one literal alone. If that is the expected value, the failure shows whether messages hold the actual one. */
export function spoil({ kind, text: value, node: { start, end, text } }: Literal): Replacement | undefined {
  if (kind === "string")
    return { start, end, text: text.replace(/["'`]+#*$/, (quote) => (value ? `q${quote}` : quote)) };
  return /^\d{1,9}(\.\d+)?$/.test(text)
    ? { start, end, text: text.replace(/\d$/, (digit) => (digit === "1" ? "2" : "1")) }
    : undefined;
}

/** A power of two or ten, a number next to one, or a unit of time: where honest code changes its behaviour. */
export function isBoundary(value: number): boolean {
  const isPower = (number: number): boolean =>
    number > 8 && (Number.isInteger(Math.log2(number)) || Number.isInteger(Math.log10(number)));
  return UNITS.includes(value) || [value - 1, value, value + 1].some(isPower);
}
