import type { CheckResult, ReviewsAndChecks } from "../../core/ports/forge.ts";
import { listOf, oneLine } from "../../core/text.ts";

export function parseCheckState(word: string | null | undefined): CheckResult["state"] {
  if (word === "success") return "passed";
  if (word === "skipped" || word === "neutral") return "skipped";
  return !word || word === "pending" ? "pending" : "failed";
}

/** Why the pull request may not be merged yet, or null if it may. A skipped or absent required check blocks it. */
export function findMergeBlocker(
  { changesRequestedBy, required, checks }: ReviewsAndChecks,
  alsoRequired: string[],
): string | null {
  if (changesRequestedBy.length > 0) return `${listOf(changesRequestedBy)} requested changes`;
  const unmet = [...new Set([...alsoRequired, ...required])].flatMap((wanted) => {
    const found = checks.filter(({ name }) => matches(name, wanted));
    if (found.length === 0) return [`${wanted} (absent)`];
    return found.filter(({ state }) => state !== "passed").map(({ name, state }) => `${name} (${state})`);
  });
  return unmet.length > 0 ? oneLine(`required checks have not passed: ${listOf(unmet)}`, 500) : null;
}

/** Only `*` is special: the names of checks are full of brackets and slashes. */
function matches(name: string, pattern: string): boolean {
  const [first = "", ...rest] = pattern.split("*");
  const last = rest.pop();
  if (last === undefined || !name.startsWith(first)) return name === pattern;
  let position = first.length;
  for (const part of rest) {
    const found = name.indexOf(part, position);
    if (found < 0) return false;
    position = found + part.length;
  }
  return name.slice(position).endsWith(last);
}
