import { ERASED, type Signal } from "../../core/records/signal.ts";
import { type Fix, findFixInEffect } from "../../domain/problems/recurrences.ts";
import type { SentPost } from "../../store/answers.ts";
import { getCluster } from "../../store/clusters.ts";
import type { AnswerRow, Db, SignalRow } from "../../store/schema.ts";
import { readAnswer } from "./answer-reading.ts";
import type { PostFinder } from "./sent-posts.ts";

/**
 * A message that follows one of Hearsay's posts. `home` is the problem that the post was about. It `isEvidence` if that
 * problem is waiting for it. Whatever is not `thanks` has to be read by a person.
 */
export type Answer = Pick<AnswerRow, "post_kind"> & { home: string; isEvidence: boolean } & (
    | { says: "thanks" | "unclear" }
    | { says: "still_broken"; fix: Fix }
  );

export async function classifyAnswer(tx: Db, signal: Signal, findPost: PostFinder): Promise<Answer | undefined> {
  if (!mayAnswer(signal)) return undefined;
  const { post, by } = (await findPost(signal)) ?? {};
  if (!post) return undefined;
  const { cluster_id: home, status } = await getCluster(tx, post.home ?? post.cluster_id);
  const isAwaited = status === "needs_evidence" || status === "triaged";
  const isEvidence = post.kind === "question" && by === "thread" && isAwaited;
  const answer = { home, post_kind: post.kind, isEvidence };

  if (isCopyOf(post, signal)) return { ...answer, isEvidence: false, says: "thanks" };
  const says = readAnswer(signal, post);
  if (says === "thanks") return by === "thread" ? { ...answer, says } : undefined;
  // An older message may have said "it still fails" all along, and one outside the thread may be about anything.
  const isAboutFix = says === "still_broken" && by === "thread" && post.kind === "reply";
  const task_id = isAboutFix && (post.task_id ?? (await findFixingTask(tx, home)));
  const fix = task_id && (await findFixInEffect(tx, task_id));
  return fix ? { ...answer, says: "still_broken", fix } : { ...answer, says: "unclear" };
}

/** `helper` and `irrelevant` are guesses, unless a person said so, and a guess must not hide an answer. */
function mayAnswer(signal: Signal & Partial<Pick<SignalRow, "content_hash">>): boolean {
  const { author_role, relevance, labelled_by, content_hash } = signal;
  if (author_role === "staff" || author_role === "bot" || content_hash === ERASED) return false;
  return relevance !== "irrelevant" || labelled_by !== "person";
}

/** An export of the thread holds the post itself, under the name of whoever sent it. That needs no reader. */
function isCopyOf(post: SentPost, signal: Signal): boolean {
  const words = (text: string): string => text.replace(/<!--[^<>]*-->|\s+/g, "");
  return words(post.body) !== "" && words(signal.verbatim_excerpt) === words(post.body);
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
