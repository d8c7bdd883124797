import { refused } from "../core/errors.ts";
import { canMove, illegalMove, type State, TASK_ENDING_STATES } from "../core/lifecycle.ts";
import type { Move } from "../core/records/cluster.ts";
import type { OutboxIntent } from "../core/records/outbox.ts";
import { abortAttempts } from "./attempts.ts";
import { cancelUnsent, enqueue } from "./outbox.ts";
import { rowsWhere } from "./rows.ts";
import type { Db } from "./schema.ts";
import { queueIssuesOf } from "./tracker-queue.ts";
import { insertRows, updateRows } from "./writing.ts";

export interface MoveRequest extends Pick<Move, "cluster_id" | "to" | "actor" | "at" | "reason"> {
  evidence?: string[];
  /** Outside writes that this move calls for. */
  intents?: OutboxIntent[];
}

/**
 * The one function that moves a problem on. It refuses a move that the lifecycle lacks, and writes the history, the
 * task's status and the outbox intents with it. Call it inside a transaction.
 */
export async function moveCluster(tx: Db, { intents = [], evidence = [], ...move }: MoveRequest): Promise<void> {
  const { cluster_id, to, at } = move;
  const { status: from } = await rowsWhere(tx, "clusters", { cluster_id }).select("status").executeTakeFirstOrThrow();
  if (!canMove(from, to)) throw illegalMove(cluster_id, from, `move to ${to}`);

  const { numUpdatedRows } = await tx
    .updateTable("clusters")
    .set({ status: to })
    .where("cluster_id", "=", cluster_id)
    .where("status", "=", from)
    .executeTakeFirstOrThrow();
  if (numUpdatedRows === 0n) throw refused("conflict", `${cluster_id} changed in the meantime.`, "Look at it again.");

  const task_id = await moveOpenTask(tx, cluster_id, to, at);
  await insertRows(tx, "moves", { ...move, from, task_id, evidence });
  // What was drafted for the state it is leaving would now be untrue, or pointless.
  if (TASK_ENDING_STATES.includes(to)) await cancelUnsent(tx, cluster_id);
  await enqueue(tx, cluster_id, intents, at);
  await queueIssuesOf(tx, { cluster_id });
}

async function moveOpenTask(tx: Db, cluster_id: string, to: State, at: string): Promise<string | null> {
  const ends = TASK_ENDING_STATES.includes(to);
  const task = await tx
    .updateTable("tasks")
    .set({ status: to, ended_at: ends ? at : null })
    .where("cluster_id", "=", cluster_id)
    .where("ended_at", "is", null)
    .returning("task_id")
    .executeTakeFirst();
  if (task && ends) await abortAttempts(tx, task.task_id, "The task ended before this attempt did.", at);
  return task?.task_id ?? null;
}

/** The reason of every move that `takeBackClosing` writes. */
export const CLOSING_TAKEN_BACK = "A report counts again, so the closing is taken back.";

/** Undoes a problem's latest move, which closed it, and the end of its task. The history keeps both moves. */
export async function takeBackClosing(
  tx: Db,
  { cluster_id, task_id }: Move,
  move: Pick<Move, "to" | "at" | "evidence">,
): Promise<void> {
  await updateRows(tx, "clusters", { cluster_id }, { status: move.to });
  if (task_id) await updateRows(tx, "tasks", { task_id }, { status: move.to, ended_at: null });
  const reason = CLOSING_TAKEN_BACK;
  await insertRows(tx, "moves", { ...move, cluster_id, task_id, from: "closed", actor: "hearsay", reason });
}

/** The `sequence` of a problem's latest move, or 0. A closing that was taken back does not count, nor does that move. */
export async function lastMoveInEffect(db: Db, cluster_id: string): Promise<number> {
  const moves = await rowsWhere(db, "moves", { cluster_id })
    .select(["sequence", "reason"])
    .orderBy("sequence")
    .execute();
  const inEffect: number[] = [];
  for (const { sequence, reason } of moves) {
    if (reason === CLOSING_TAKEN_BACK) inEffect.pop();
    else inEffect.push(Number(sequence));
  }
  return inEffect.at(-1) ?? 0;
}

/** A problem's moves, oldest first. With `after`, only those that came after the move with that `sequence`. */
export function historyOf(db: Db, cluster_id: string, after = 0): Promise<Move[]> {
  return rowsWhere(db, "moves", { cluster_id })
    .select(["cluster_id", "task_id", "from", "to", "actor", "at", "reason", "evidence"])
    .where("sequence", ">", after)
    .orderBy("sequence")
    .execute();
}

/** The moves that closed a problem as a duplicate, newest first, for the problems that are still closed. */
export function listDuplicateClosings(db: Db, limit?: number): Promise<Pick<Move, "cluster_id" | "reason">[]> {
  const query = db
    .selectFrom("moves")
    .innerJoin("clusters", "clusters.cluster_id", "moves.cluster_id")
    .select(["moves.cluster_id", "reason"])
    .where("clusters.status", "=", "closed")
    .where("to", "=", "closed")
    .where("reason", "like", "duplicate:%")
    .orderBy("moves.sequence", "desc");
  return (limit === undefined ? query : query.limit(limit)).execute();
}
