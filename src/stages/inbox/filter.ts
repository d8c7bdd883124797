import { sql } from "kysely";
import { INBOX_STATES } from "../../core/lifecycle.ts";
import type { Clause, Condition, NamedField, Trait } from "../../core/parse/query.ts";
import { earlierBy, WEEK_MS } from "../../core/time/period.ts";
import { allOf, anyOf, escapeLike, like, type SqlCondition } from "./conditions.ts";

const OS_FAMILIES = new Map([
  ["linux", ["linux", "ubuntu", "debian", "fedora", "arch", "centos", "rhel", "nixos", "opensuse", "alpine"]],
  ["ios", ["ios", "ipados"]],
]);

/** Turns one clause of a query into a condition on a row of `clusters`. */
export function clauseCondition(clause: Clause, now: string): SqlCondition {
  const test = conditionTest(clause, now);
  return clause.negated ? sql`not (${test})` : test;
}

/** Whether any of the problem's signals passes. As a subquery, it lets a ranked page stop reading once it is full. */
export function someSignal(test: SqlCondition): SqlCondition {
  return sql`exists (select 1 from signals where signals.cluster_id = clusters.cluster_id and ${test})`;
}

export function holdsWords(words: string[]): SqlCondition {
  const holds = (word: string): SqlCondition =>
    anyOf(["signals.title", "signals.verbatim_excerpt"].map((column) => like(column, `%${escapeLike(word)}%`)));
  return someSignal(allOf(words.map(holds)));
}

function conditionTest(condition: Condition, now: string): SqlCondition {
  switch (condition.field) {
    case "text":
      return holdsWords([condition.text]);
    case "kind":
    case "status":
      return sql`${sql.ref(`clusters.${condition.field}`)} in (${sql.join(condition.values)})`;
    case "is":
      return anyOf(condition.values.map((trait) => traitTest(trait, now)));
    case "since":
      return sql`clusters.last_seen >= ${condition.instant}`;
    case "before":
      return sql`clusters.last_seen < ${condition.instant}`;
    case "people":
    case "reports":
      return sql`${sql.ref(`clusters.${condition.field}`)} ${sql.raw(condition.comparison)} ${condition.amount}`;
    default:
      return someSignal(anyOf(condition.values.flatMap((value) => signalTests(condition.field, value))));
  }
}

function traitTest(trait: Trait, now: string): SqlCondition {
  switch (trait) {
    case "critical":
      return sql`clusters.critical is not null`;
    case "new":
      return sql`clusters.first_seen >= ${earlierBy(now, WEEK_MS)}`;
    case "reproduced":
      return someSignal(sql`signals.reproduction = 'reproduced'`);
    case "uncertain":
      return someSignal(sql`signals.relevance = 'uncertain'`);
    case "undecided":
      return sql`clusters.status in (${sql.join(INBOX_STATES)})`;
    default:
      return sql`coalesce(clusters.critical, '') = ${trait}`;
  }
}

function signalTests(field: NamedField, value: string): SqlCondition[] {
  switch (field) {
    case "source":
    case "author":
      return [like(`signals.${field}`, escapeLike(value))];
    case "scope":
      return [like("signals.source_scope", escapeLike(value))];
    case "lang":
      return ["", "-%"].map((rest) => like("signals.language", escapeLike(value) + rest));
    case "label":
      return ["[", "%,"].map((before) => like("signals.labels", `${before}"${inJson(value)}"%`));
    case "os": {
      const names = OS_FAMILIES.get(value.toLowerCase()) ?? [value];
      return names.map((name) => like("signals.environment", `%"os":"${inJson(name)}%`));
    }
    case "version": {
      const number = inJson(value.replace(/^v(?=\d)/i, ""));
      // 1.2 is also 1.2.3 and 1.2-beta, but not 1.20.
      const versions = ["", "v"].flatMap((prefix) => [...'".-+ '].map((end) => prefix + number + end));
      const stated = versions.map((version) => like("signals.environment", `%"app!_version":"${version}%`));
      return [allOf([like("signals.environment", `%${number}%`), anyOf(stated)])];
    }
  }
}

/** Both databases keep JSON as text, and share no function that reads it. */
function inJson(value: string): string {
  return escapeLike(JSON.stringify(value).slice(1, -1));
}
