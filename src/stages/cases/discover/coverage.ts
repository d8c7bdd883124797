import { METHODS } from "../../../adapters/traffic/findings.ts";
import { toHttpUse } from "../../../adapters/traffic/paths.ts";
import type { Case } from "../../../core/cases/case.ts";
import { append } from "../../../core/lists.ts";
import { type EntryPoint, entryPointKey, type Inventory } from "./inventory.ts";
import { findMentionedRequests } from "./mentions.ts";

/** A variable that stands for the server, as in `$BASE_URL/orders`. */
const SERVER_VARIABLE = /^\$\{?\w+\}?(?=\/)/;
/** A method, also in lower case, as in `get /orders`. */
const METHOD = new RegExp(`\\b(?:${METHODS.join("|")})(?= /)`, "gi");

/** The cases of each entry point, matched by their `entrypoint`, their `origin`, or the request that they send. */
export function casesByEntryPoint(inventory: Inventory, cases: readonly Case[]): Map<EntryPoint, Case[]> {
  const byKey = new Map(inventory.entries.map((entry) => [entryPointKey(entry), entry]));
  const matched = new Map<EntryPoint, Case[]>();
  for (const one of cases) {
    const names = [one.entrypoint ?? "", one.origin ?? ""];
    const requests = [
      ...names.flatMap((name) => findMentionedRequests(name.replace(METHOD, (word) => word.toUpperCase()))),
      ...triggerRequests(one.trigger),
    ];
    const entries = [
      ...names.map((name) => byKey.get(name)),
      ...requests.map(({ method, path }) => inventory.find(method, path)),
    ];
    for (const entry of new Set(entries)) if (entry) append(matched, entry, one);
  }
  return matched;
}

function triggerRequests(trigger: Case["trigger"]): Array<{ method: string; path: string }> {
  if (!trigger.http) return [];
  const { url, json, body, method = (json ?? body) === undefined ? "GET" : "POST" } = trigger.http;
  const use = toHttpUse(method, url.replace(SERVER_VARIABLE, ""), undefined, false);
  return use ? [use] : [];
}

/** An origin of `t-4k9x acceptance 2` stands for that acceptance case, and the task's id alone for all of them. */
export function casesForAcceptance(cases: readonly Case[], task_id: string, number: number): Case[] {
  return cases.filter(({ origin = "" }) => {
    const named = /\bacceptance (\d+)/.exec(origin)?.[1];
    return origin.includes(task_id) && (named === undefined || Number(named) === number);
  });
}
