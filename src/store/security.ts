import { sql } from "kysely";
import { ERASED, type Signal, type Visibility } from "../core/records/signal.ts";
import { chunks } from "./chunks.ts";
import { countRows } from "./measures.ts";
import { rowsWhere } from "./rows.ts";
import type { Db } from "./schema.ts";
import { type Scope, type Thread, threadMatch } from "./signals/read.ts";

// A security report is private whatever its source says. So are its thread and its whole problem, because a public
// reply or duplicate can give the hole away as well as the report can. This file holds every form of that rule.

/** The visibility that really applies within a signal or a problem that has this `critical` flag. */
export function restrictVisibility(visibility: Visibility, { critical }: Pick<Signal, "critical">): Visibility {
  return critical === "security" ? "private" : visibility;
}

/** An SQL condition on a row of `signals` or `clusters` that goes by `alias`. It is never null. */
export function isSecuritySql(alias: string): string {
  return `(coalesce(${alias}.critical, '') = 'security')`;
}

type Screened = Pick<Signal, "source" | "source_scope" | "source_id" | "thread" | "critical" | "visibility">;

/** Makes private each of these signals' threads that holds a security report. */
export async function hideSecurityThreads(tx: Db, screened: readonly Screened[]): Promise<void> {
  const seen = new Set<string>();
  const isOpenReply = ({ source_id, thread, visibility }: Screened): boolean =>
    thread !== source_id && visibility !== "private";
  const suspect = await threadsWithSecurityReport(tx, screened.filter(isOpenReply));
  for (const signal of screened) {
    const { source, source_scope, thread, critical } = signal;
    if (critical !== "security" && !(isOpenReply(signal) && suspect.has(thread))) continue;
    const place = threadMatch({ source, source_scope, thread });
    const key = JSON.stringify(place);
    if (seen.has(key)) continue;
    seen.add(key);
    if (critical === "security") {
      const posts = rowsWhere(tx, "signals", place).select("signal_id");
      await tx.deleteFrom("withheld_signals").where("signal_id", "in", posts).execute();
    }
    const reports = rowsWhere(tx, "signals", { ...place, critical: "security" }).select("signal_id");
    await tx
      .updateTable("signals")
      .set({ visibility: "private" })
      .where((where) => where.and([where.exists(reports), where.and(place)]))
      .execute();
  }
}

/** Few threads hold one, so one query rules out the rest. It ignores scopes, so it may name too many. */
async function threadsWithSecurityReport(db: Db, posts: Thread[]): Promise<Set<string>> {
  const found = new Set<string>();
  for (const some of chunks(posts)) {
    const rows = await db
      .selectFrom("signals")
      .select("thread")
      .where("source", "in", [...new Set(some.map(({ source }) => source))])
      .where("thread", "in", [...new Set(some.map(({ thread }) => thread))])
      .where("critical", "=", "security")
      .execute();
    for (const { thread } of rows) found.add(thread);
  }
  return found;
}

/**
 * Call when a security flag in this thread has proved false. Nothing records who could read its posts before, so they
 * stay private, and are listed as withheld until their source or a person says.
 */
export async function withholdThread(tx: Db, thread: Thread): Promise<void> {
  const posts = rowsWhere(tx, "signals", threadMatch(thread)).select("signal_id");
  if (await posts.where("critical", "=", "security").executeTakeFirst()) return;
  await tx
    .insertInto("withheld_signals")
    .columns(["signal_id"])
    .expression(posts.where("visibility", "=", "private").where("content_hash", "<>", ERASED))
    .onConflict((conflict) => conflict.doNothing())
    .execute();
}

/** Call when a source says that the whole scope is private, so that `signal reveal --all` leaves its posts alone. */
export async function stopWithholding(tx: Db, scope: Scope): Promise<void> {
  const inScope = rowsWhere(tx, "signals", scope)
    .select("signal_id")
    .where("signals.signal_id", "=", sql.ref<string>("withheld_signals.signal_id"));
  await tx
    .deleteFrom("withheld_signals")
    .where(({ exists }) => exists(inScope))
    .execute();
}

export function countWithheld(db: Db): Promise<number> {
  return countRows(db.selectFrom("withheld_signals"));
}

/** Gives this visibility to those of the signals that are withheld, and returns their ids. */
export async function releaseWithheld(tx: Db, signal_ids: string[], visibility: Visibility): Promise<string[]> {
  const released: string[] = [];
  for (const some of chunks(signal_ids)) {
    const rows = await tx
      .deleteFrom("withheld_signals")
      .where("signal_id", "in", some)
      .returning("signal_id")
      .execute();
    if (rows.length === 0) continue;
    const ids = rows.map(({ signal_id }) => signal_id);
    // Grouping derives the audience of their problems again.
    await tx.updateTable("signals").set({ visibility, needs_grouping: true }).where("signal_id", "in", ids).execute();
    released.push(...ids);
  }
  return released;
}

/**
 * How many signals are not public because their source is not, outside the scope `except`. A thread with an erased post
 * is left out, since that post may have been the security report that made it private.
 */
export function countFromNonPublicSources(db: Db, except: Scope): Promise<number> {
  const hidden = sql<boolean>`exists (select 1 from signals post
    where post.source = signals.source and post.source_scope = signals.source_scope and post.thread = signals.thread
      and (post.critical = 'security' or post.content_hash = ${ERASED}))`;
  return countRows(
    db
      .selectFrom("signals")
      .where("visibility", "<>", "public")
      .where("signal_id", "not in", db.selectFrom("withheld_signals").select("signal_id"))
      .where(({ not, and }) => and([not(and(except)), not(hidden)])),
  );
}
