import { type HearsayError, invalid } from "../errors.ts";
import { STATES, type State } from "../lifecycle.ts";
import { Critical, Kind } from "../records/signal.ts";
import { closest, listOf, oneLine } from "../text.ts";
import { instantOf, PERIOD_EXAMPLES } from "../time/period.ts";

const LONGEST_QUERY = 1000;
const MOST_VALUES = 30;

const TRAITS = ["critical", ...Critical.options, "new", "reproduced", "uncertain", "undecided"] as const;
export type Trait = (typeof TRAITS)[number];
const NAMED = ["source", "scope", "author", "label", "os", "version", "lang"] as const;
export type NamedField = (typeof NAMED)[number];
const FIELDS = ["kind", "status", "is", ...NAMED, "since", "before", "people", "reports"] as const;
const SHORT_KINDS: Record<string, Kind> = { bug: "bug_candidate", feature: "feature_request" };
type Comparison = "=" | "<" | "<=" | ">" | ">=";

/** A list of values matches when any of them does. */
export type Condition =
  | { field: "text"; text: string }
  | { field: "kind"; values: Kind[] }
  | { field: "status"; values: State[] }
  | { field: "is"; values: Trait[] }
  | { field: NamedField; values: string[] }
  | { field: "since" | "before"; instant: string }
  | { field: "people" | "reports"; comparison: Comparison; amount: number };
export type Clause = Condition & { negated: boolean };

// A quotation counts only as a whole value. Elsewhere, as in `5"` or `don't`, a quote is text. So are `--flag`,
// `std::io` and `https://host`.
const TOKEN = /(-(?=[^\s-]))?(?:([a-z_]+):(?![:/]))?(?:"((?:[^"\\]|\\[\s\S])*)"(?!\S)|(\S*))/gi;

/** `parseQuery('kind:bug -os:windows "dark mode"', now)` gives three clauses, all of which have to hold. */
export function parseQuery(query: string, now: string): Clause[] {
  if (query.length > LONGEST_QUERY) throw tooLong(`${LONGEST_QUERY} characters`);
  const clauses: Clause[] = [];
  for (const [token, minus, key, quoted, bare = ""] of query.matchAll(TOKEN)) {
    if (token === "") continue;
    const value = quoted?.replace(/\\(["\\])/g, "$1") ?? bare;
    const field = FIELDS.find((name) => name === key?.toLowerCase());
    const negated = minus !== undefined;
    if (key && !field && value) throw unknownField(token, key);
    if (field && bare.startsWith('"')) throw badToken(token, "its quotation is not closed", 'End it with ".');
    if (field) {
      const values = quoted === undefined ? value.split(",") : [value];
      if (values.includes("")) throw badToken(token, "a value is missing", "Put it right after the colon or comma.");
      clauses.push({ ...conditionOf(token, field, values, now), negated });
    } else if (key || value) clauses.push({ field: "text", text: key ? `${key}:` : value, negated });
  }
  const size = clauses.reduce((sum, clause) => sum + ("values" in clause ? clause.values.length : 1), 0);
  if (size > MOST_VALUES) throw tooLong(`${MOST_VALUES} words and values`);
  return clauses;
}

function conditionOf(token: string, field: (typeof FIELDS)[number], values: string[], now: string): Condition {
  switch (field) {
    case "kind": {
      const names = choose(token, values, [...Object.keys(SHORT_KINDS), ...Kind.options]);
      return { field, values: names.map((name) => SHORT_KINDS[name] ?? Kind.parse(name)) };
    }
    case "status":
      return { field, values: choose(token, values, STATES) };
    case "is":
      return { field, values: choose(token, values, TRAITS) };
    case "since":
    case "before": {
      const instant = instantOf(values.join(), now);
      if (!instant) throw badToken(token, "that is no period or date", `Write ${PERIOD_EXAMPLES}.`);
      return { field, instant };
    }
    case "people":
    case "reports": {
      const [, comparison = "=", amount] = values.join().match(/^([<>]=?|=)?(\d{1,9})$/) ?? [];
      if (!amount) throw badToken(token, "that is no count", `Write ${field}:3, ${field}:>2 or ${field}:<=5.`);
      return { field, comparison: comparison as Comparison, amount: Number(amount) };
    }
    default:
      return { field, values };
  }
}

function choose<Option extends string>(token: string, values: string[], options: readonly Option[]): Option[] {
  return values.map((value) => {
    const chosen = options.find((option) => option === value.toLowerCase().replaceAll("-", "_"));
    if (chosen) return chosen;
    throw badToken(token, `${oneLine(value, 40)} is not one of its values`, suggest(value, options));
  });
}

function suggest(word: string, options: readonly string[]): string {
  const near = closest(word, options);
  return near ? `Did you mean ${near}?` : `Use ${listOf(options, "or")}.`;
}

function unknownField(token: string, key: string): HearsayError {
  const hint = `${suggest(key, FIELDS)} To search for it as text, put it in double quotes.`;
  return badToken(token, `there is no filter ${oneLine(key, 40)}`, hint);
}

function badToken(token: string, fault: string, hint: string): HearsayError {
  return invalid("invalid_query", `In \`${oneLine(token, 80)}\`, ${fault}.`, hint);
}

function tooLong(limit: string): HearsayError {
  return invalid("invalid_query", `A query holds at most ${limit}.`, "Leave some of it out.");
}
