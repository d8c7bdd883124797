import { canMove } from "../../core/lifecycle.ts";
import { compareToRelease } from "../../core/parse/versions.ts";
import { UNKNOWN } from "../../core/records/common.ts";
import type { Signal } from "../../core/records/signal.ts";
import { oneLine } from "../../core/text.ts";
import { getCluster } from "../../store/clusters.ts";
import { historyOf } from "../../store/moves.ts";
import type { Db } from "../../store/schema.ts";
import { signalsOf } from "../../store/signals/read.ts";
import { getTask } from "../../store/tasks.ts";
import { recipients, reportsByThread } from "../reports/threads.ts";

export interface Fix {
  task_id: string;
  cluster_id: string;
  release: string;
  /** Where that tag was when it was tested. */
  release_commit: string | null;
  /** False if an owner only attested it. */
  isVerified: boolean;
}

/** An undecided problem that may be a fixed one come back. It stops being one as soon as someone decides on it. */
export interface Recurrence {
  cluster_id: string;
  fix: Fix;
  proposesReopening: boolean;
  /** The first report of each thread whose author is on a version from before the fix, and only needs to update. */
  behind: Signal[];
  why: string;
}

/** The task's released fix, unless its problem has been taken up again since. */
export async function findFixInEffect(db: Db, task_id: string): Promise<Fix | undefined> {
  const { release, release_commit, cluster_id: original } = await getTask(db, task_id);
  if (!release) return undefined;
  const history = await historyOf(db, original);
  const since = history.slice(history.findLastIndex((move) => move.task_id === task_id && move.to === "released"));
  if (since.some(({ to }) => to === "reopened" || to === "triaged" || to === "rollback_required")) return undefined;
  const isVerified = since.some(({ to }) => to === "verified");
  if (!isVerified && !since.some(({ to }) => to === "notification_pending")) return undefined;
  const { cluster_id, status } = await getCluster(db, original);
  return canMove(status, "reopened") ? { task_id, cluster_id, release, release_commit, isVerified } : undefined;
}

/** Finds every recurrence, or one problem's. The cost grows with the number of follow-ups, not of signals. */
export async function findRecurrences(db: Db, only?: string): Promise<Recurrence[]> {
  // SQLite keeps the order of a cross join. Left to itself, it may start from every undecided cluster.
  const start =
    only === undefined
      ? db.selectFrom("follow_ups").crossJoin("signals")
      : db.selectFrom("signals").crossJoin("follow_ups").where("signals.cluster_id", "=", only);
  const links = await start
    .crossJoin("clusters")
    .whereRef("signals.signal_id", "=", "follow_ups.signal_id")
    .whereRef("clusters.cluster_id", "=", "signals.cluster_id")
    .where("clusters.status", "=", "clustered")
    .where("clusters.reports", ">", 0)
    .select(["clusters.cluster_id", "follow_ups.task_id", "relation"])
    // `still_broken`, which the reporter said, sorts before `match`, which grouping guessed.
    .orderBy("relation", "desc")
    .orderBy("follow_ups.signal_id")
    .execute();

  const fixes = new Map<string, Fix | undefined>();
  const found = new Map<string, Recurrence>();
  for (const { cluster_id, task_id, relation } of links) {
    if (!fixes.has(task_id)) fixes.set(task_id, await findFixInEffect(db, task_id));
    const fix = fixes.get(task_id);
    if (!fix || found.has(cluster_id)) continue;
    if (relation === "still_broken") {
      const why = `a reporter says that ${fix.cluster_id} is still broken after ${fix.release}`;
      found.set(cluster_id, { cluster_id, fix, proposesReopening: true, behind: [], why });
    } else if (fix.isVerified) {
      found.set(cluster_id, { cluster_id, fix, ...judgeVersions(await signalsOf(db, cluster_id), fix) });
    }
  }
  return [...found.values()];
}

function judgeVersions(signals: Signal[], fix: Fix): Omit<Recurrence, "cluster_id" | "fix"> {
  const like = `like ${fix.cluster_id}, fixed in ${fix.release}`;
  const threads = reportsByThread(signals).map((reports) => {
    const versions = reports.map(({ environment }) => environment.app_version);
    const version = versions.findLast((stated) => stated !== UNKNOWN) ?? UNKNOWN;
    return { reports, version, order: compareToRelease(version, fix.release) };
  });
  const current = threads.find(({ order }) => order !== undefined && order >= 0);
  if (current) {
    const why = `may be back: ${like}, and reported on ${oneLine(current.version, 40)}`;
    return { proposesReopening: true, behind: [], why };
  }
  const older = threads.filter(({ order }) => order !== undefined);
  const behind = recipients(older.flatMap(({ reports }) => reports));
  return older.length < threads.length
    ? { proposesReopening: true, behind, why: `may be back: ${like}, and reported on an unknown version` }
    : { proposesReopening: false, behind, why: `probably already fixed: ${like}, and reported on an older version` };
}
