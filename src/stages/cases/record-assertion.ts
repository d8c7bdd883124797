import { escapeRegExp } from "../../core/text.ts";

/** An assertion that any output meets, for the run that records a case. */
export const MATCH_ANYTHING = { matches: "^" };

const MAX_EXACT_LENGTH = 2000;
const MAX_START_LENGTH = 200;

/** What differs between runs (a redacted secret, a scratch path, a time, a UUID), and the pattern to expect instead. */
const VARYING = [
  { found: String.raw`\[redacted[^\]\n]*\]`, expected: "[^]+?" },
  { found: String.raw`(?<![^\s"'=])/[^\s"']*?hearsay-work-[^\s"'/]*`, expected: String.raw`/\S+?` },
  { found: String.raw`\d{4}-\d\d-\d\dT[\d:.]+(?:Z|[+-][\d:]+)?`, expected: String.raw`\d{4}-[\d:.TZ+-]+` },
  { found: String.raw`[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}`, expected: String.raw`[\da-f-]{36}` },
];

interface RecordedAssertion {
  assert: { equals: string } | { matches: string };
  note?: string;
}

const literal = (text: string): string => escapeRegExp(text).replaceAll("\n", "\\n");

/** The strictest assertion that `observed` meets and that another run could meet too. */
export function assertionFor(observed: string, handle: string | null): RecordedAssertion {
  const whole = observed.replaceAll("\r\n", "\n").trim();
  const text = whole.slice(0, MAX_EXACT_LENGTH);
  const ofHandle = handle ? [{ found: `(?<!\\w)${literal(handle)}(?!\\w)`, expected: String.raw`\S+` }] : [];
  const kinds = [...VARYING, ...ofHandle];
  const found = [...text.matchAll(new RegExp(kinds.map((kind) => `(${kind.found})`).join("|"), "g"))];
  if (text !== whole) {
    const start = [...text.slice(0, found[0]?.index)].slice(0, MAX_START_LENGTH).join("");
    return {
      assert: { matches: `^${literal(start)}` },
      note: "the output is long, so only its start is expected",
    };
  }
  if (found.length === 0) return { assert: { equals: text } };

  let [pattern, position] = ["", 0];
  for (const match of found) {
    pattern += literal(text.slice(position, match.index)) + kinds.find((_, index) => match[index + 1])?.expected;
    position = match.index + match[0].length;
  }
  return {
    assert: { matches: `^${pattern}${literal(text.slice(position))}$` },
    note: "a handle, id, time, temporary path or secret in the output may differ",
  };
}
