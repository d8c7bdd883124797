import { sql } from "kysely";
import { groupBy } from "../../core/lists.ts";
import { UNKNOWN } from "../../core/records/common.ts";
import { ADDRESSED } from "../../core/records/outbox.ts";
import { isChat, type Signal } from "../../core/records/signal.ts";
import type { Lexicon } from "../../domain/reports/cues/cues.ts";
import { groupByScope, opensThread } from "../../domain/reports/threads.ts";
import { rowsWhere } from "../../store/rows.ts";
import type { Db } from "../../store/schema.ts";
import { textStart } from "../../store/signals/read.ts";
import { readStance, type Stance } from "./comment-stance.ts";

const COMMENT_CHARACTERS = 1000;
/** How many of an author's latest comments in one thread are read. */
const MOST_COMMENTS = 12;

/** The ids of those of `signals` that are comments, on a tracker or forum, by someone who only helps in that thread. */
export async function findHelpingComments(db: Db, lexicon: Lexicon, signals: readonly Signal[]): Promise<Set<string>> {
  const helping = new Set<string>();
  const comments = signals.filter(
    (signal) =>
      signal.author_role === "reporter" && signal.author !== UNKNOWN && !opensThread(signal) && !isChat(signal),
  );
  for (const scoped of groupByScope(comments)) {
    const { source, source_scope } = scoped[0];
    const inThreads = rowsWhere(db, "signals", { source, source_scope })
      .where("thread", "in", [...new Set(scoped.map(({ thread }) => thread))])
      .orderBy("created_at")
      .orderBy("source_id");
    const filers = new Map<string, string>();
    // Where the opening post is not stored, whoever wrote first stands in for its author.
    for (const post of await inThreads.select(["source_id", "thread", "author"]).execute())
      if (opensThread(post) || !filers.has(post.thread)) filers.set(post.thread, post.author);
    const posts = await inThreads
      .select(["signal_id", "thread", "author", textStart(COMMENT_CHARACTERS)])
      .where("author", "in", [...new Set(scoped.map(({ author }) => author))])
      .execute();
    const others = posts.filter(({ thread, author }) => filers.get(thread) !== author);
    const isPostedTo = sql<boolean>`exists (select 1 from outbox where outbox.signal_id = signals.signal_id
      and outbox.kind in (${sql.join(ADDRESSED)}))`;
    const postedTo = new Set(
      (await inThreads.select("thread").where(isPostedTo).execute()).map(({ thread }) => thread),
    );
    const asked = new Set(scoped.map(({ signal_id }) => signal_id));
    for (const own of groupBy(others, ({ thread, author }) => `${thread}\0${author}`).values()) {
      if (!own.some(({ signal_id }) => asked.has(signal_id))) continue;
      const stances = own.slice(-MOST_COMMENTS).map((post) => readStance(lexicon, post.verbatim_excerpt));
      // Under Hearsay's own reply or question, even "it doesn't" may be a reporter's answer.
      const mayAnswer = own.some(({ thread }) => postedTo.has(thread)) && !stances.includes("debugs");
      if (!mayAnswer && !hasProblemToo(stances)) for (const { signal_id } of own) helping.add(signal_id);
    }
  }
  return helping;
}

/** Most who comment only discuss or debug, so it takes some sign of the problem to count as another reporter. */
export function hasProblemToo(stances: Stance[]): boolean {
  if (stances.includes("affected")) return true;
  return !stances.includes("debugs") && (stances.includes("complains") || stances.includes("unread"));
}
