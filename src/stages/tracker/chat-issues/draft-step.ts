import { sql } from "kysely";
import { ignoreHearsayError } from "../../../core/errors.ts";
import { statesFrom } from "../../../core/lifecycle.ts";
import { CHATS, isChat } from "../../../core/records/signal.ts";
import { isSwitchedOff } from "../../../domain/outward/door.ts";
import type { Pending, Step } from "../../../domain/step.ts";
import type { Db } from "../../../store/schema.ts";
import { signalsOf } from "../../../store/signals/read.ts";
import { askedProblems } from "../../../store/tracker-queue.ts";
import { readRepositories } from "../repositories.ts";
import { chooseLead, chooseRepository, draftIssue, findRefusal, listIssueDrafts, writeIssue } from "./draft.ts";

/** Drafts an issue for each accepted problem that exists only in public chat. */
export const draftIssueStep: Step = {
  name: "draft-issue",
  role: "notifier",
  permission: "reply",
  async survey(project, only) {
    const { store, config } = project;
    if (isSwitchedOff(config, "track") || config.tracker.chat_issues !== "when_accepted") return [];
    const repositories = await readRepositories(project);
    const since = chooseRepository(project, repositories)?.since;
    const pending: Pending[] = [];
    for (const cluster_id of since ? await listAcceptedInChat(store.db, since.at, only) : []) {
      if ((await listIssueDrafts(store.db, cluster_id)).length > 0) continue;
      const lead = chooseLead(await signalsOf(store.db, cluster_id));
      if (!lead || !isChat(lead) || (await findRefusal(store.db, repositories, cluster_id, lead))) continue;
      const text = await writeIssue(project, lead).catch(ignoreHearsayError);
      pending.push({ subject: cluster_id, action: `draft an issue for it:\n${text ?? ""}` });
    }
    return pending;
  },
  run: async (context, cluster_id) => `drafted an issue, ${(await draftIssue(context, cluster_id)).outbox_id}`,
};

/** Those that were accepted since the switch came on, are not released yet, and have a public chat message. */
async function listAcceptedInChat(db: Db, since: string, only?: string): Promise<string[]> {
  const inPublicChat = sql<boolean>`exists (select 1 from signals where signals.cluster_id = tasks.cluster_id
    and visibility = 'public' and lower(source) in (${sql.join(CHATS)}))`;
  const hasStatus = sql<boolean>`exists (select 1 from signals cross join tracker_switches switched
    where signals.cluster_id = tasks.cluster_id and signals.thread = signals.source_id
      and switched.source = signals.source and switched.source_scope = signals.source_scope)`;
  const tasks = await db
    .selectFrom("tasks")
    .select("cluster_id")
    .where("ended_at", "is", null)
    .where("status", "in", statesFrom("accepted", "release_ready"))
    .where((where) => where.or([where("created_at", ">=", since), where("cluster_id", "in", askedProblems(db))]))
    .where(inPublicChat)
    .where(sql<boolean>`not ${hasStatus}`)
    .$if(only !== undefined, (query) => query.where("cluster_id", "=", only ?? ""))
    .orderBy("created_at")
    .execute();
  return tasks.map(({ cluster_id }) => cluster_id);
}
