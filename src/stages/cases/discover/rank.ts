import { WRITING_METHODS } from "../../../adapters/traffic/findings.ts";
import type { Proposal } from "../../../core/cases/candidate.ts";
import type { Priority } from "../../../core/cases/case.ts";
import { count, listOf } from "../../../core/text.ts";
import type { EntryPoint } from "./inventory.ts";
import type { AcceptedProblem } from "./problems.ts";

/** One reason for having a case, with a weight between 0 and 1. The weights are a judgement, not fitted to data. */
interface Reason {
  weight: number;
  words: string;
}

export type Rank = Pick<Proposal, "score" | "priority" | "why">;

const MONEY =
  /\b(?:pay|payment|payout|checkout|charge|refund|invoice|billing|order|purchase|subscription|transfer|wallet|withdraw(?:al)?|deposit|coupon|price|ledger)s?\b/;
const ACCESS =
  /\b(?:o?auth\d?|authori[sz]e|log ?(?:in|out)|sign ?(?:in|up|out)|register|password|token|session|permission|role|admin|sso|mfa)s?\b/;
const HOUSEKEEPING = /^\/(?:api\/)?_*(?:healthz?|healthcheck|readyz?|livez?|ping|metrics)(?:\/|$)/;
const MIN_SCORES: ReadonlyArray<[Priority, number]> = [
  ["P0", 0.7],
  ["P1", 0.45],
  ["P2", 0.2],
];

/** `busiest` is the most uses that any entry point has. */
export function rankEntryPoint(entry: EntryPoint, busiest: number): Rank {
  const { method, path, uses, failures, writes, hops, promise, problems } = entry;
  const changesData = writes.length > 0 || WRITING_METHODS.includes(method);
  const share = Math.log1p(uses) / Math.log1p(Math.max(busiest, 10));
  return combineReasons([
    uses > 0 && { weight: HOUSEKEEPING.test(path) ? 0.02 : 0.3 * share, words: `used ${count(uses, "time")}` },
    promise && {
      weight: promise.deprecated ? 0 : 0.1,
      words: `promised by OpenAPI${promise.deprecated ? " (deprecated)" : ""}`,
    },
    // Ten uses are added, so that one failure in one use does not count as always failing.
    failures > 0 && {
      weight: Math.min(0.4, Math.sqrt(failures / (uses + 10)) * 0.8),
      words: `failed ${count(failures, "time")} (${percent(failures / uses)})`,
    },
    changesData && {
      weight: 0.25 + 0.05 * Math.min(4, Math.max(0, writes.length - 1)),
      words:
        writes.length > 0 ? `writes to ${shortList(writes)}` : `${method === "DELETE" ? "deletes" : "may change"} data`,
    },
    hops.length > 0 && {
      weight: 0.1 + 0.05 * Math.min(4, hops.length),
      words: `goes on in the background through ${shortList(hops)}`,
    },
    ...topicReasons([path, ...writes].join(" "), changesData ? 1 : 0.4),
    (entry.signedIn || promise?.secured) && { weight: 0.05, words: "is called with credentials" },
    ...problemReasons(problems),
  ]);
}

export function rankAcceptance(text: string, problem: AcceptedProblem): Rank {
  return combineReasons([
    { weight: 0.3, words: `an acceptance case of ${problem.task_id}` },
    ...problemReasons([problem]),
    ...topicReasons(text, 0.6),
  ]);
}

function topicReasons(text: string, strength: number): Array<Reason | false> {
  const words = text
    .replace(/\{[^{}]*\}|_/g, " ")
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .replaceAll("-", " ")
    .toLowerCase();
  return [
    MONEY.test(words) && { weight: 0.4 * strength, words: "seems to concern money" },
    ACCESS.test(words) && { weight: 0.35 * strength, words: "seems to concern access" },
  ];
}

function problemReasons(problems: readonly AcceptedProblem[]): Array<Reason | false> {
  const people = problems.reduce((sum, problem) => sum + problem.people, 0);
  const critical = problems.find((problem) => problem.critical)?.critical;
  return [
    problems.length > 0 && {
      weight: Math.min(0.5, 0.15 * Math.log2(1 + people)),
      words: `reported by ${count(people, "person", "people")} in ${shortList(problems.map(({ cluster_id }) => cluster_id))}`,
    },
    !!critical && { weight: 0.5, words: `a report is about ${critical.replace("_", " ")}` },
  ];
}

/** Combines weights like independent chances, so the score stays under 1: 0.5 and 0.4 give 0.7. */
function combineReasons(possible: ReadonlyArray<Reason | false | undefined>): Rank {
  const reasons = possible.filter((reason) => !!reason);
  const score = Number((1 - reasons.reduce((gap, { weight }) => gap * (1 - weight), 1)).toFixed(3));
  const why = reasons.map(({ words }) => words).join("; ");
  return {
    score,
    priority: MIN_SCORES.find(([, least]) => score >= least)?.[0] ?? "P3",
    why: `${why.charAt(0).toUpperCase()}${why.slice(1)}.`,
  };
}

function shortList(names: readonly string[]): string {
  return listOf(names.length > 5 ? [...names.slice(0, 4), count(names.length - 4, "other")] : names);
}

function percent(share: number): string {
  return share < 0.01 ? "under 1%" : `${Math.round(share * 100)}%`;
}
