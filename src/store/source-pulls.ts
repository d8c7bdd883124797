import { isDeepStrictEqual } from "node:util";
import type { SelectQueryBuilder } from "kysely";
import { groupBy } from "../core/lists.ts";
import { UNKNOWN } from "../core/records/common.ts";
import { type OpenPull, proofStage } from "../core/records/contribution.ts";
import { OPEN_STATES, type SourcePull, type StoredPull } from "../core/records/source-pull.ts";
import { chunks } from "./chunks.ts";
import { rowsWhere } from "./rows.ts";
import type { Db, Tables } from "./schema.ts";
import type { Scope } from "./signals/read.ts";
import { queueIssuesNamedBy } from "./tracker-queue.ts";
import { insertRows, updateRows } from "./writing.ts";

/** Stores the pull requests that name an issue. An old export does not overwrite what a newer one said. */
export async function savePulls(tx: Db, pulls: readonly StoredPull[]): Promise<void> {
  for (const { issues, ...pull } of pulls) {
    const key = { source: pull.source, source_scope: pull.source_scope, number: pull.number };
    const storedRows = await rowsWhere(tx, "source_pulls", key).selectAll().execute();
    const [stored] = storedRows;
    if (pull.source_updated_at && pull.source_updated_at < (stored?.source_updated_at ?? "")) continue;
    const visibility = pull.visibility ?? stored?.visibility ?? "private";
    const rows = issues.map(({ scope, issue }) => ({ ...pull, visibility, issue_scope: scope, issue }));
    // Every run reads the latest pull requests again, and that must not queue their issues.
    if (
      rows.length === storedRows.length &&
      rows.every((row) => storedRows.some((old) => isDeepStrictEqual({ ...old }, row)))
    )
      continue;
    if (stored) await dropPulls(tx, { source: key.source, source_scope: key.source_scope }, [key.number]);
    await insertRows(tx, "source_pulls", rows);
    if (rows.length > 0)
      await queueIssuesNamedBy(tx, { source: key.source, source_scope: key.source_scope }, [key.number]);
  }
}

/** Drops the scope's pull requests that a whole listing lacks, since they were deleted. */
export async function keepOnlyPulls(tx: Db, scope: Scope, listed: readonly number[]): Promise<void> {
  const stored = await rowsWhere(tx, "source_pulls", scope).select("number").execute();
  const kept = new Set(listed);
  await dropPulls(
    tx,
    scope,
    stored.flatMap(({ number }) => (kept.has(number) ? [] : number)),
  );
}

async function dropPulls(tx: Db, scope: Scope, numbers: number[]): Promise<void> {
  for (const some of chunks(numbers)) {
    await queueIssuesNamedBy(tx, scope, some);
    await tx
      .deleteFrom("source_pulls")
      .where((where) => where.and(scope))
      .where("number", "in", some)
      .execute();
  }
}

/** The issues of its own repository that a stored pull request names. */
export async function issuesNamedBy(db: Db, scope: Scope, number: number): Promise<string[]> {
  const named = rowsWhere(db, "source_pulls", { ...scope, number, issue_scope: scope.source_scope });
  return (await named.select("issue").execute()).map(({ issue }) => issue);
}

export function listPullAuthors(db: Db): Promise<Array<Pick<SourcePull, "source" | "author">>> {
  return db.selectFrom("source_pulls").select(["source", "author"]).where("author", "<>", UNKNOWN).distinct().execute();
}

/** Takes a forgotten author's name off their pull requests. */
export async function blankPullAuthors(tx: Db, isForgotten: (name: string, source: string) => boolean): Promise<void> {
  for (const named of await listPullAuthors(tx))
    if (isForgotten(named.author, named.source)) await updateRows(tx, "source_pulls", named, { author: UNKNOWN });
}

/** The open pull requests that name any of the problem's issues, oldest first. */
export async function openPullsOf(db: Db, cluster_id: string): Promise<OpenPull[]> {
  const rows = await pullsNaming(db, cluster_id)
    .leftJoin("contributions as followed", (join) =>
      join
        .onRef("followed.source", "=", "pull.source")
        .onRef("followed.source_scope", "=", "pull.source_scope")
        .onRef("followed.number", "=", "pull.number"),
    )
    .where("pull.state", "in", OPEN_STATES)
    .select(["pull.source", "pull.source_scope", "pull.number", "url", "pull.author", "pull.state", "signal_id"])
    .select(["followed.head", "followed.trust", "approved_by", "asked_by", "followed.verdict"])
    .orderBy("pull.number")
    .orderBy("pull.source_scope")
    .orderBy("signal_id")
    .execute();
  const byPull = groupBy(rows, ({ source, source_scope, number }) => `${source}\0${source_scope}\0${number}`);
  return [...byPull.values()].flatMap((named) =>
    named.slice(0, 1).map(({ signal_id: _, head, trust, approved_by, asked_by, verdict, ...pull }) => ({
      ...pull,
      signal_ids: named.map((row) => row.signal_id),
      proof: head && trust ? { head, stage: proofStage({ trust, approved_by, asked_by, verdict }), verdict } : null,
    })),
  );
}

/** The latest pull request that names one of the problem's issues, is not abandoned, and was touched after `since`. */
export function findActivePull(
  db: Db,
  cluster_id: string,
  since: string,
): Promise<Pick<SourcePull, "source" | "number" | "state"> | undefined> {
  const own = db.selectFrom("pull_requests").select("url").where("url", "is not", null);
  const fixes = rowsWhere(db, "tasks", { cluster_id }).select("task_id").where("landed", "is not", null);
  return (
    pullsNaming(db, cluster_id)
      .where("pull.source_updated_at", ">", since)
      .where("pull.url", "not in", own)
      // A merged one is about to be linked, unless the problem has had its fix and is back.
      .where(({ eb, or, and, not, exists }) =>
        or([eb("pull.state", "in", OPEN_STATES), and([eb("pull.state", "=", "merged"), not(exists(fixes))])]),
      )
      .select(["pull.source", "pull.number", "pull.state"])
      .orderBy("pull.number", "desc")
      .executeTakeFirst()
  );
}

function pullsNaming(
  db: Db,
  cluster_id: string,
): SelectQueryBuilder<Tables & { pull: Tables["source_pulls"] }, "signals" | "pull", object> {
  return (
    db
      .selectFrom("signals")
      // SQLite keeps the order of a cross join, and so starts from the problem's few signals.
      .crossJoin("source_pulls as pull")
      .whereRef("pull.issue", "=", "signals.source_id")
      .whereRef("pull.issue_scope", "=", "signals.source_scope")
      .whereRef("pull.source", "=", "signals.source")
      .where("signals.cluster_id", "=", cluster_id)
  );
}
