import type { State } from "../../core/lifecycle.ts";
import { isMarkedByHand, type OutboxItem } from "../../core/records/outbox.ts";
import type { Signal } from "../../core/records/signal.ts";
import { type Fix, findFixInEffect } from "../../domain/problems/recurrences.ts";
import { opensThread, threadKey } from "../../domain/reports/threads.ts";
import type { Db } from "../../store/schema.ts";
import { threadMatch } from "../../store/signals/read.ts";
import { readAnswer } from "./answer-reading.ts";

/** A reply or question that Hearsay posted. `home` is the problem that the report which it answers is in now. */
type Post = OutboxItem & { home: string; home_status: State };
/** Our posts by thread, kept for one batch so that a long thread is searched once. */
export type PostCache = Map<string, Post[]>;

/** A reporter's message that follows one of Hearsay's posts. `home` is the problem that the post was about. */
export type Answer = { home: string } & ({ says: "evidence" | "content" } | { says: "still_broken"; fix: Fix });

export async function classifyAnswer(tx: Db, signal: Signal, cache: PostCache): Promise<Answer | undefined> {
  if (opensThread(signal) || signal.author_role !== "reporter") return undefined;
  if (signal.relevance === "irrelevant" && signal.labelled_by === "person") return undefined;
  const posts = cache.get(threadKey(signal)) ?? (await postsInThread(tx, signal));
  cache.set(threadKey(signal), posts);
  const post = posts.findLast((ours) => ours.signal_id !== signal.signal_id && isAfter(signal, ours));
  if (!post) return undefined;

  const { home, home_status } = post;
  if (post.kind === "question") {
    const isAwaited = home_status === "needs_evidence" || home_status === "triaged" || signal.cluster_id === home;
    return isAwaited ? { home, says: "evidence" } : undefined;
  }
  const says = readAnswer(signal);
  if (says !== "still_broken") return says === "content" ? { home, says } : undefined;
  const task_id = post.task_id ?? (await findFixingTask(tx, home));
  const fix = task_id && (await findFixInEffect(tx, task_id));
  return fix ? { home, says, fix } : undefined;
}

function postsInThread(tx: Db, signal: Signal): Promise<Post[]> {
  return tx
    .selectFrom("signals")
    .crossJoin("outbox")
    .crossJoin("clusters")
    .whereRef("outbox.signal_id", "=", "signals.signal_id")
    .whereRef("clusters.cluster_id", "=", "signals.cluster_id")
    .where((where) => where.and(threadMatch(signal)))
    .selectAll("outbox")
    .select(["clusters.cluster_id as home", "clusters.status as home_status"])
    .orderBy("outbox.created_at")
    .execute()
    .then((posts) => posts.filter(({ status }) => status === "sent" || status === "sending" || status === "held"));
}

/**
 * Whether the signal was written after the post went out. For a post that a person marked as sent, only the time of its
 * draft is known. One second is allowed, since services round times to the second.
 */
function isAfter({ created_at }: Signal, post: Post): boolean {
  const earliest = isMarkedByHand(post) ? post.created_at : (post.sent_at ?? post.created_at);
  return Date.parse(created_at) > Date.parse(earliest) - 1000;
}

/** The task whose released fix settled this problem, or the problem that it repeats. */
export async function findFixingTask(tx: Db, cluster_id: string): Promise<string | undefined> {
  const own = await tx
    .selectFrom("clusters")
    .innerJoin("tasks", "tasks.task_id", "clusters.task_id")
    .select("tasks.task_id")
    .where("clusters.cluster_id", "=", cluster_id)
    .where("release", "is not", null)
    .executeTakeFirst();
  if (own) return own.task_id;
  const told = await tx
    .selectFrom("signals")
    .crossJoin("follow_ups")
    .whereRef("follow_ups.signal_id", "=", "signals.signal_id")
    .where("signals.cluster_id", "=", cluster_id)
    // The link counts only once the reply is approved. Until then, nobody has agreed that it is the same problem.
    .where(({ exists, selectFrom }) =>
      exists(
        selectFrom("outbox")
          .select("outbox_id")
          .whereRef("outbox.cluster_id", "=", "signals.cluster_id")
          .where("outbox.kind", "=", "reply")
          .where("outbox.status", "not in", ["waiting", "cancelled"]),
      ),
    )
    .select("follow_ups.task_id")
    .executeTakeFirst();
  return told?.task_id;
}
