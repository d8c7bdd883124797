/** `before`, then `unit` many times, then `after`. In this form even a huge input can be printed and kept. */
export type Input = readonly [before: string, unit?: string, times?: number, after?: string];

export function textOf([before, unit = "", times = 0, after = ""]: Input): string {
  return before + unit.repeat(times) + after;
}

const MARKS = [
  ..." \t\n\r\0\"'`\\/<>[]{}()&#*@$%:;,.=+-_|!?~01aA",
  "\r\n",
  "\u00a0",
  "\u200b",
  "\ufeff",
  "\ud800",
  "主",
  "😀",
];
const OPENINGS = [
  "<!--",
  "<![CDATA[",
  "<a ",
  "<b>",
  "```",
  "/*",
  "${",
  '"""',
  "&#",
  "&a",
  "- ",
  "> ",
  " \n",
  "a.",
  "a-",
];
const VALUES = [
  ...["null", "true", "[]", "{}", '""', "[null]", "[[]]", '{"toString":1}', '"__proto__"', '"constructor"'],
  ...["0", "-1", "0.5", "1e999", "99999999999999999999", "4294967296", "9999-99-99", "275760-09-14"],
  ...["__proto__", "constructor", "toString", "&#x110000;", "%E0%A4%A", "\\u{110000}", "&a [*a]", "*a", "!!binary x"],
];
const TOKEN = /"[^"\n]*"|\[[^[\]\n]*\]|\{[^{}\n]*\}|[\w.-]+/g;

type Below = (limit: number) => number;

/** Mulberry32. */
function generator(seed: number): Below {
  let state = seed;
  return (limit) => {
    state = (state + 0x6d2b79f5) | 0;
    let mixed = Math.imul(state ^ (state >>> 15), state | 1);
    mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61);
    return Math.floor((((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32) * limit);
  };
}

function pick(items: readonly string[], below: Below): string {
  return items[below(items.length)] ?? "";
}

function mutated(text: string, seeds: readonly string[], below: Below): string {
  const at = below(text.length + 1);
  const put = (piece: string, cut = 0): string => text.slice(0, at) + piece + text.slice(at + cut);
  const tokens = [...text.matchAll(TOKEN)];
  const token = tokens[below(tokens.length)];
  const donor = pick(seeds, below);
  switch (below(8)) {
    case 0:
      return put("", 1 + below(20));
    case 1:
      return text.slice(0, at);
    case 2:
      return put(pick([...MARKS, ...OPENINGS], below), below(2));
    case 3:
      return put(String.fromCharCode(below(256)), 1);
    case 4:
      return put(donor.slice(below(donor.length)).slice(0, 1 + below(80)));
    default:
      // A whole value is swapped, so that the syntax holds and the code behind it is reached.
      return token
        ? text.slice(0, token.index) + pick(VALUES, below) + text.slice(token.index + token[0].length)
        : put(pick(VALUES, below));
  }
}

/** A pattern that backtracks, or a recursion with no limit, shows on a long run that then fails to match. */
function repeated(text: string, length: number, below: Below): Input {
  const starts = [0, ...[...text.matchAll(/\b|\n/g)].map(({ index }) => index)];
  const at = below(2) ? below(text.length + 1) : (starts[below(starts.length)] ?? 0);
  const own = (longest: number): string => text.slice(at, at + 1 + below(longest));
  const unit = pick([own(2), own(8), own(40), pick(MARKS, below), pick(OPENINGS, below), " "], below) || "a";
  const after = pick([text.slice(at), text.slice(at), `!${text.slice(at)}`, ""], below);
  return [text.slice(0, at), unit, Math.ceil(length / unit.length), after];
}

export interface Plan {
  seed: number;
  /** Characters in a long repetition. */
  length: number;
  /** One input in so many is a repetition. */
  repeatEvery: number;
}

/** The seeds themselves come first. Any input can be made again from the plan and its number alone. */
export function inputAt(seeds: readonly string[], { seed, length, repeatEvery }: Plan, index: number): Input {
  const original = seeds[index];
  if (original !== undefined) return [original];
  const below = generator(Math.imul(seed, 0x9e3779b1) ^ Math.imul(index, 0x85ebca6b));
  let text = pick(seeds, below);
  if (index % repeatEvery === 0) return repeated(text, length, below);
  for (let left = 1 + below(3); left > 0; left--) text = mutated(text, seeds, below);
  return [text];
}
