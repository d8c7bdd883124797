import { type RawBuilder, sql } from "kysely";
import type { State } from "../../core/lifecycle.ts";
import type { Db } from "../../store/schema.ts";

/** One task, and when it passed each point. Null: it has not got there, or it skipped that point. */
export interface Timeline {
  problem: string;
  reported: string;
  accepted: string;
  proven: string | null;
  approved: string | null;
  landed: string | null;
  released: string | null;
  verified: string | null;
  replies: number;
}

/** How many problems have ever got this far. A person's linked fix can be merged without having been proven. */
export type Milestones = Record<"accepted" | "proven" | "merged" | "released" | "verified" | "told", number>;

interface Span {
  /** Null when it rests on no fix. */
  median_ms: number | null;
  fixes: number;
}

/** From the first report to the verified release. Each part has its own median, so the parts need not add up. */
export interface TimeToFix extends Span {
  parts: Record<"decision" | "patch" | "review" | "release", Span>;
}

function lastMoveTo(state: State): RawBuilder<string | null> {
  return sql`(select max(at) from moves
    where moves.cluster_id = tasks.cluster_id and moves.task_id = tasks.task_id and moves."to" = ${state})`;
}

/** Starts from the tasks, which are few however many signals there are. */
export function readTimelines(db: Db): Promise<Timeline[]> {
  // A problem that came back has waited since it was reopened, not since its very first report.
  const reported = sql<string>`coalesce((select max(at) from moves
    where moves.cluster_id = tasks.cluster_id and moves."to" = 'reopened' and moves.at <= tasks.created_at),
    clusters.first_seen)`;
  return db
    .selectFrom("tasks")
    .crossJoin("clusters")
    .whereRef("clusters.cluster_id", "=", "tasks.cluster_id")
    .select([
      sql<string>`coalesce(clusters.merged_into, clusters.cluster_id)`.as("problem"),
      reported.as("reported"),
      "tasks.created_at as accepted",
      lastMoveTo("review_pending").as("proven"),
      lastMoveTo("release_ready").as("approved"),
      "tasks.landed",
      lastMoveTo("released").as("released"),
      lastMoveTo("verified").as("verified"),
      sql<number>`(select cast(count(*) as integer) from outbox where outbox.cluster_id = tasks.cluster_id
        and outbox.task_id = tasks.task_id and outbox.kind = 'reply' and outbox.sent_at is not null)`.as("replies"),
    ])
    .execute();
}

export function countMilestones(timelines: readonly Timeline[]): Milestones {
  const reached = (point: keyof Timeline): number =>
    new Set(timelines.filter((timeline) => timeline[point]).map(({ problem }) => problem)).size;
  return {
    accepted: reached("accepted"),
    proven: reached("proven"),
    merged: reached("landed"),
    released: reached("released"),
    verified: reached("verified"),
    told: reached("replies"),
  };
}

type Point = Exclude<keyof Timeline, "problem" | "landed" | "replies">;

export function timeToFix(timelines: readonly Timeline[]): TimeToFix {
  const fixes = timelines.filter(({ verified }) => verified);
  function between(start: Point, end: Point): Span {
    const lengths = fixes
      .flatMap(({ [start]: from, [end]: to }) => (from && to ? Math.max(0, Date.parse(to) - Date.parse(from)) : []))
      .sort((a, b) => a - b);
    const [low, high] = [lengths[(lengths.length - 1) >> 1], lengths[lengths.length >> 1]];
    return { median_ms: low === undefined || high === undefined ? null : (low + high) / 2, fixes: lengths.length };
  }
  return {
    ...between("reported", "verified"),
    parts: {
      decision: between("reported", "accepted"),
      patch: between("accepted", "proven"),
      review: between("proven", "approved"),
      release: between("approved", "verified"),
    },
  };
}
