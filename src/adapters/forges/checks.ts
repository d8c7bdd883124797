import type { CheckResult, ReviewsAndChecks } from "../../core/ports/forge.ts";
import { listOf, oneLine } from "../../core/text.ts";
import { listChangeRequests } from "./reviews.ts";

export function parseCheckState(word: string | null | undefined): CheckResult["state"] {
  if (word === "success") return "passed";
  if (word === "skipped" || word === "neutral") return "skipped";
  return !word || word === "pending" ? "pending" : "failed";
}

/**
 * Why the pull request may not be merged yet, or null if it may. A check that only the forge's rules require is judged
 * as the forge judges it, so it may be skipped. One of `alsoRequired` has to be seen to pass.
 */
export function findMergeBlocker(
  { reviews, required, checks, hidden }: ReviewsAndChecks,
  alsoRequired: string[],
): string | null {
  const changesRequestedBy = listChangeRequests(reviews).map(({ by }) => by);
  if (changesRequestedBy.length > 0) return `${listOf(changesRequestedBy)} requested changes`;
  const unmet = [...new Set([...alsoRequired, ...required])].flatMap((wanted) => {
    const isOwn = alsoRequired.includes(wanted);
    const found = checks.filter(({ name }) => matchesCheck(name, wanted));
    if (found.length === 0 && !hidden) return [`${wanted} (absent)`];
    const failing = found.filter(({ state }) => state !== "passed" && (isOwn || state !== "skipped"));
    if (failing.length > 0 || !hidden) return failing.map(({ name, state }) => `${name} (${state})`);
    const isInDoubt = (isOwn && mayBeHidden(wanted, checks)) || (hidden.heldAs && required.includes(wanted));
    return isInDoubt ? [`${wanted} (hidden from the token)`] : [];
  });
  if (unmet.length === 0) return null;
  const names = oneLine(listOf([...new Set(unmet)]), 450);
  const state = hidden?.heldAs ? `the forge calls the pull request ${oneLine(hidden.heldAs, 20)}, and ` : "";
  return hidden
    ? `${state}required checks are not known to have passed: ${names}; \`hearsay doctor\` says how to see them`
    : `required checks have not passed: ${names}`;
}

/** The checks that the forge's rules require and that were skipped. The forge accepts that, but it is no pass. */
export function listSkippedChecks({ required, checks }: ReviewsAndChecks): string[] {
  const skipped = checks.filter(
    ({ name, state }) => state === "skipped" && required.some((wanted) => matchesCheck(name, wanted)),
  );
  return [...new Set(skipped.map(({ name }) => oneLine(name, 160)))];
}

/** Whether `wanted` may stand for a check that is not among those that the token can see. */
export function mayBeHidden(wanted: string, seen: readonly CheckResult[]): boolean {
  return wanted.includes("*") || !seen.some(({ name }) => name === wanted);
}

/** Only `*` is special: the names of checks are full of brackets and slashes. */
function matchesCheck(name: string, pattern: string): boolean {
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
