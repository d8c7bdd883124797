import { type RawBuilder, sql } from "kysely";

export type SqlCondition = RawBuilder<boolean>;

export function anyOf(tests: SqlCondition[]): SqlCondition {
  return sql`(${sql.join(tests, sql` or `)})`;
}

export function allOf(tests: SqlCondition[]): SqlCondition {
  return sql`(${sql.join(tests, sql` and `)})`;
}

/** Escapes text for a LIKE pattern, so that it matches only itself. */
export function escapeLike(text: string): string {
  return text.replace(/[!%_]/g, "!$&");
}

/** Whether a column matches a LIKE pattern, in either case. */
export function like(column: string, pattern: string): SqlCondition {
  const matches = (text: RawBuilder<string>, lowered: string): SqlCondition => sql`${text} like ${lowered} escape '!'`;
  const lowered = sql<string>`lower(${sql.ref(column)})`;
  const small = [...pattern].map(smallLetter);
  // SQLite lowers only ASCII, so the pattern's other letters are lowered one by one.
  const others = [...new Set(small)].filter((letter) => letter > "\x7f" && capitalOf(letter) !== letter);
  const [first] = others;
  if (!first) return matches(lowered, small.join(""));
  const folded = others.reduce(
    (text, letter) => sql<string>`replace(${text}, ${capitalOf(letter)}, ${letter})`,
    lowered,
  );
  const mayMatch = anyOf([first, capitalOf(first)].map((letter) => matches(sql.ref(column), `%${letter}%`)));
  return allOf([mayMatch, matches(folded, small.join(""))]);
}

function smallLetter(letter: string): string {
  return letter.toLowerCase().length === letter.length ? letter.toLowerCase() : letter;
}

function capitalOf(letter: string): string {
  return letter.toUpperCase().toLowerCase() === letter ? letter.toUpperCase() : letter;
}
