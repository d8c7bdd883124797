import { groupBy } from "../core/lists.ts";
import type { ForgePull } from "../core/ports/contributions.ts";
import type { Cluster } from "../core/records/cluster.ts";
import { type Contribution, contributionSubject } from "../core/records/contribution.ts";
import type { Proof } from "../core/records/evidence.ts";
import type { Signal } from "../core/records/signal.ts";
import { OPEN_STATES, type StoredPull } from "../core/records/source-pull.ts";
import type { Contract } from "../core/records/task.ts";
import { earlierBy } from "../core/time/period.ts";
import { chunks } from "./chunks.ts";
import { rowsWhere } from "./rows.ts";
import type { Db } from "./schema.ts";
import type { Scope } from "./signals/read.ts";
import { readCursor, writeCursors } from "./sources.ts";
import { clearFailures } from "./step-failures.ts";
import { insertIfNew, updateRows } from "./writing.ts";

type ContributionKey = Pick<Contribution, "source" | "source_scope" | "number">;

/** An issue that a pull request names, with its problem. */
interface NamedIssue extends Pick<Cluster, "cluster_id" | "kind" | "critical">, Pick<Signal, "visibility"> {
  issue_scope: string;
  contract: Contract | null;
}

/** A contribution without its proof, which is large. */
export interface ListedContribution extends Omit<Contribution, "proof"> {
  issues: NamedIssue[];
  /** Set once its merge is noticed. `before` is the target just before it. */
  merge: { before: string; isLinked: boolean } | undefined;
}

/** The switch was set some time before the first run that sees it. */
const FIRST_LOOK_MS = 60 * 60 * 1000;
/** A change may show in the forge's list after a later one. */
const LIST_LAG_MS = 60 * 1000;

export const UNPROVEN = { base: null, verdict: null, proof: null, proven_at: null };
const UNREAD = { ...UNPROVEN, trust: null, examined_at: null, approved_by: null, asked_by: null };
const LISTED_COLUMNS = [
  ...["source", "source_scope", "number", "state", "head", "branch", "from_fork", "updated_at", "closes", "shown"],
  ...["link_tried", "trust", "examined_at", "approved_by", "asked_by", "base", "verdict", "proven_at"],
] as const;

function keyOf({ source, source_scope, number }: ContributionKey): ContributionKey {
  return { source, source_scope, number };
}

const cursorOwner = ({ source, source_scope }: Scope): string => `contributions:${source}:${source_scope}`;

/** The latest change that the forge's list of pull requests has shown: empty for none, undefined before the first look. */
export async function listedUpTo(db: Db, scope: Scope): Promise<string | undefined> {
  const cursor = await readCursor(db, cursorOwner(scope), "pulls");
  return typeof cursor === "string" ? cursor : undefined;
}

export function firstLookFrom(now: string): string {
  return earlierBy(now, FIRST_LOOK_MS);
}

export function saveListedUpTo(tx: Db, scope: Scope, time: string): Promise<void> {
  return writeCursors(tx, cursorOwner(scope), { pulls: time });
}

/**
 * Follows those that are new, or that are open and have changed since they were stored. The rest are history. Call it
 * before they are stored.
 */
export async function followNewPulls(tx: Db, scope: Scope, pulls: readonly StoredPull[], now: string): Promise<void> {
  const listed = await listedUpTo(tx, scope);
  const since = listed === undefined ? firstLookFrom(now) : listed && earlierBy(listed, LIST_LAG_MS);
  for (const pull of pulls) {
    const changed = pull.source_updated_at ?? "";
    if (pull.issues.length === 0 || changed < since) continue;
    const stored = await rowsWhere(tx, "source_pulls", keyOf(pull)).select("source_updated_at").executeTakeFirst();
    if (!stored || (OPEN_STATES.includes(pull.state) && changed > (stored.source_updated_at ?? "")))
      await addContribution(tx, pull);
  }
}

/** Starts to follow a pull request. It has no head, and is not listed, until the forge has shown it. */
export async function addContribution(tx: Db, key: ContributionKey): Promise<void> {
  const blank = { head: "", branch: "", updated_at: "", from_fork: true, closes: [], link_tried: false };
  await insertIfNew(tx, "contributions", { ...keyOf(key), ...blank, state: "open" });
}

/** Records what the forge shows of a followed pull request. A new head or branch voids its go-ahead and its proof. */
export async function saveForgePull(tx: Db, scope: Scope, pull: ForgePull): Promise<void> {
  const { number, state, head, branch, updated_at, fork, closes } = pull;
  const key = keyOf({ ...scope, number });
  const stored = await rowsWhere(tx, "contributions", key)
    .select(["state", "head", "branch", "updated_at"])
    .executeTakeFirst();
  // What was merged stays so, whatever is pushed to its branch afterwards.
  if (!stored || stored.state === "merged" || updated_at < stored.updated_at) return;
  const hasMoved = head !== stored.head || branch !== stored.branch;
  if (hasMoved) await clearFailures(tx, { subject: contributionSubject(key) });
  await updateRows(tx, "contributions", key, {
    ...{ state, head, branch, updated_at, from_fork: fork !== undefined },
    ...(OPEN_STATES.includes(state) && { closes: closes.map(({ scope, issue }) => `${scope}#${issue}`) }),
    ...(hasMoved && UNREAD),
  });
}

/** Changes nothing if the pull request has another head by now. */
export function updateContribution(
  tx: Db,
  seen: ContributionKey & Pick<Contribution, "head">,
  changes: Partial<Contribution>,
): Promise<void> {
  return updateRows(tx, "contributions", { ...keyOf(seen), head: seen.head }, changes);
}

export async function proofOfContribution(db: Db, key: ContributionKey): Promise<Proof | null> {
  return (await rowsWhere(db, "contributions", keyOf(key)).select("proof").executeTakeFirst())?.proof ?? null;
}

/** Whether the head is also that of a task's patch, or of another pull request that may run. */
export async function isHeadOfOtherWork(
  db: Db,
  { number, head }: Pick<Contribution, "number" | "head">,
): Promise<boolean> {
  const others = rowsWhere(db, "contributions", { head }).where("number", "<>", number).where("base", "is not", null);
  const patches = rowsWhere(db, "attempts", { head });
  return Boolean((await others.select("head").executeTakeFirst()) ?? (await patches.select("head").executeTakeFirst()));
}

/** Those that are open, or changed after `since`. Hearsay's own pull requests are left out. */
export async function listContributions(
  db: Db,
  scope: Scope,
  { since, number }: { since: string; number?: number },
): Promise<ListedContribution[]> {
  const own = db.selectFrom("pull_requests").select("number").where("number", "is not", null);
  const rows = await rowsWhere(db, "contributions", { ...scope, number })
    .select(LISTED_COLUMNS)
    .where("head", "<>", "")
    .where((where) => where.or([where("state", "in", OPEN_STATES), where("updated_at", ">", since)]))
    .where("number", "not in", own.$castTo<{ number: number }>())
    .orderBy("number")
    .execute();
  const issues: Array<NamedIssue & { number: number }> = [];
  for (const some of chunks(rows.map((row) => row.number))) issues.push(...(await namedIssues(db, scope, some)));
  const byNumber = groupBy(issues, (issue) => issue.number);
  const merges = rows.some(({ state }) => state === "merged") ? await listMerges(db, scope, since) : undefined;
  return rows.map((row) => ({ ...row, issues: byNumber.get(row.number) ?? [], merge: merges?.get(row.number) }));
}

async function listMerges(
  db: Db,
  scope: Scope,
  since: string,
): Promise<Map<number | null, ListedContribution["merge"]>> {
  const closings = await rowsWhere(db, "closings", { scope: scope.source_scope })
    .leftJoin("tasks", "tasks.landed", "closings.landed")
    .select(["closings.pull", "closings.base", "tasks.task_id"])
    .where("closings.noticed_at", ">", since)
    .execute();
  return new Map(
    closings.map(({ pull, base, task_id }) => [pull, base ? { before: base, isLinked: !!task_id } : undefined]),
  );
}

function namedIssues(db: Db, scope: Scope, numbers: number[]): Promise<Array<NamedIssue & { number: number }>> {
  return (
    db
      .selectFrom("source_pulls as pull")
      // A cross join keeps SQLite from walking the signals, which are far more.
      .crossJoin("signals")
      .innerJoin("clusters", "clusters.cluster_id", "signals.cluster_id")
      .leftJoin("tasks", "tasks.task_id", "clusters.task_id")
      .where("pull.source", "=", scope.source)
      .where("pull.source_scope", "=", scope.source_scope)
      .where("pull.number", "in", numbers)
      .whereRef("signals.source", "=", "pull.source")
      .whereRef("signals.source_scope", "=", "pull.issue_scope")
      .whereRef("signals.source_id", "=", "pull.issue")
      .select(["pull.number", "pull.issue_scope", "signals.visibility", "tasks.contract"])
      .select(["clusters.cluster_id", "clusters.kind", "clusters.critical"])
      .orderBy("signals.signal_id")
      .execute()
  );
}
