import { setTimeout as sleep } from "node:timers/promises";
import { sql } from "kysely";
import { isNothingWritten } from "../../adapters/sources/failures.ts";
import { ignoreHearsayError } from "../../core/errors.ts";
import { statesFrom } from "../../core/lifecycle.ts";
import { IN_FLIGHT_MS } from "../../core/ports/channel.ts";
import type { TrackerIssue } from "../../core/ports/tracker.ts";
import { type OutboxIntent, type OutboxItem, UNSENT } from "../../core/records/outbox.ts";
import { CHATS, isChat } from "../../core/records/signal.ts";
import { DAY_MS, earlierBy } from "../../core/time/period.ts";
import { autoApprover, isSwitchedOff, requireOpenDoor, waitAtDoor } from "../../domain/outward/door.ts";
import { loadStatusWording } from "../../domain/outward/status-wording.ts";
import type { Project } from "../../domain/project.ts";
import type { Leased, Pending, Step } from "../../domain/step.ts";
import { getCluster } from "../../store/clusters.ts";
import { enqueue, getOutboxItem, listOutbox, updateOutboxItem, withdraw } from "../../store/outbox.ts";
import type { Db } from "../../store/schema.ts";
import { getSignal, signalsOf } from "../../store/signals/read.ts";
import { updateSource } from "../../store/sources.ts";
import { updateTrackedIssue } from "../../store/tracker-issues.ts";
import { askedProblems } from "../../store/tracker-queue.ts";
import { chooseLead, chooseRepository, draftIssue, findRefusal, listIssueDrafts, writeIssue } from "./chat-issue.ts";
import { listApprovalWaits } from "./drafts.ts";
import { fullName } from "./naming.ts";
import { type Repository, readRepositories } from "./repositories.ts";
import { isIntakeUnderWay } from "./step.ts";

const AS_NOTIFIER = { role: "notifier", permission: "reply" } as const;

/** Drafts an issue for each accepted problem that exists only in public chat. */
export const draftIssueStep: Step = {
  name: "draft-issue",
  ...AS_NOTIFIER,
  async survey(project, only) {
    const { store, config } = project;
    if (isSwitchedOff(config, "track") || config.tracker.chat_issues !== "when_accepted") return [];
    const repositories = await readRepositories(project);
    const since = chooseRepository(project, repositories)?.since;
    const pending: Pending[] = [];
    for (const cluster_id of since ? await listAcceptedInChat(store.db, since.at, only) : []) {
      if ((await listIssueDrafts(store.db, cluster_id)).length > 0) continue;
      const signals = await signalsOf(store.db, cluster_id);
      const lead = chooseLead(signals);
      if (!lead || !isChat(lead) || (await findRefusal(store.db, repositories, cluster_id, lead))) continue;
      const text = await writeIssue(project, lead, signals).catch(ignoreHearsayError);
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

/** Opens the issues in the outbox, and withdraws those that may no longer be opened. */
export const openIssueStep: Step = {
  name: "open-issue",
  ...AS_NOTIFIER,
  async survey(project, outbox_id) {
    const { db } = project.store;
    const items = await listOutbox(db, { kinds: ["issue"], statuses: [...UNSENT, "sending"], outbox_id });
    if (items.length === 0 || (await isIntakeUnderWay(db))) return listApprovalWaits(db, items);
    const repositories = await readRepositories(project);
    return (await Promise.all(items.map((item) => assess(project, repositories, item)))).flat();
  },
  async run(context, outbox_id) {
    const { store } = context;
    const item = await getOutboxItem(store.db, outbox_id);
    const repositories = await readRepositories(context);
    const repository = chooseRepository(context, repositories);
    if (item.status === "sending") return settleInterrupted(context, repository, item);
    const why = await findChange(context, repositories, item);
    if (repository && !why) return open(context, repository, item);
    await store.transaction((tx) => withdraw(tx, outbox_id, why ?? "", store.now()));
    return `withdrew the issue: ${why}`;
  },
};

async function assess(project: Project, repositories: Repository[], item: OutboxItem): Promise<Pending | Pending[]> {
  const subject = item.outbox_id;
  if (item.status === "sending") return { subject, action: "find out whether the issue was opened" };
  const why = await findChange(project, repositories, item);
  if (why) return { subject, action: `withdraw the issue: ${why}` };
  if (item.status === "waiting") return listApprovalWaits(project.store.db, [item]);
  return { subject, ...((await waitAtDoor(project, "track")) ?? { action: `open an issue:\n${item.body}` }) };
}

async function findChange(project: Project, repositories: Repository[], item: OutboxItem): Promise<string | undefined> {
  const { db } = project.store;
  if (isSwitchedOff(project.config, "track")) return "autonomy.tracker is off";
  if (!chooseRepository(project, repositories)) return "its repository is no longer a source";
  const { cluster_id } = await getCluster(db, item.cluster_id);
  const other = (await listIssueDrafts(db, cluster_id)).find(({ status }) => status === "sent" || status === "sending");
  if (other) return `${other.outbox_id} is the problem's issue`;
  const refusal = await findRefusal(db, repositories, cluster_id, await getSignal(db, item.signal_id));
  return refusal?.message.replace(/\.$/, "");
}

async function open(context: Leased, repository: Repository, item: OutboxItem): Promise<string> {
  const { store } = context;
  // Even with no try on record there may be one, since a store can be restored.
  const found = await findOpened(context, repository, item);
  const sending = await store.transaction(async (tx) => {
    await requireOpenDoor(context, tx, "track");
    return updateOutboxItem(tx, item.outbox_id, ["approved"], { status: "sending", tries: item.tries + 1 });
  });
  if (!sending) return "the issue is no longer wanted";
  if (found) return record(context, repository, item, found);
  const [title = "", ...body] = sending.body.trim().split("\n");
  try {
    const text = { title: title.trim(), body: body.join("\n").trim() };
    return await record(context, repository, item, await repository.tracker.openIssue(item.idempotency_key, text));
  } catch (error) {
    if (isNothingWritten(error)) await tryAgain(context, item);
    const arrived = !isNothingWritten(error) && (await findOpened(context, repository, item));
    if (arrived) return record(context, repository, item, arrived);
    throw error;
  }
}

/** The request of a process that has just died may still be on its way, so one look is not enough. */
async function settleInterrupted(
  context: Leased,
  repository: Repository | undefined,
  item: OutboxItem,
): Promise<string> {
  const { signal } = context;
  for (const wait of repository ? [0, IN_FLIGHT_MS] : []) {
    await sleep(wait, undefined, { signal }).catch(() => signal.throwIfAborted());
    const found = repository && (await findOpened(context, repository, item));
    if (found) return record(context, repository, item, found);
  }
  await tryAgain(context, item);
  return "the issue had not been opened";
}

async function findOpened(
  { store }: Project,
  { tracker }: Repository,
  item: OutboxItem,
): Promise<TrackerIssue | undefined> {
  // The forge's clock may be behind.
  const since = earlierBy((await getCluster(store.db, item.cluster_id)).created_at, DAY_MS);
  return tracker.findIssue(item.idempotency_key, since);
}

async function tryAgain({ store }: Leased, { outbox_id }: OutboxItem): Promise<void> {
  await store.transaction((tx) => updateOutboxItem(tx, outbox_id, ["sending"], { status: "approved" }));
}

function record(
  { store }: Leased,
  repository: Repository,
  item: OutboxItem,
  { number, url }: TrackerIssue,
): Promise<string> {
  return store.transaction(async (tx) => {
    await updateTrackedIssue(tx, { ...repository, number }, { opened_for: item.outbox_id });
    await updateOutboxItem(tx, item.outbox_id, ["sending"], { status: "sent", sent_at: store.now(), receipt: url });
    // The issue joins its problem when it is collected, which this makes due at once.
    await updateSource(tx, repository.sourceKey, { woken: "now" });
    return `opened ${fullName({ ...repository, number })}`;
  });
}

/** Tells the thread where its problem is tracked, once a collection has shown that anyone can read the issue. */
export const linkIssueStep: Step = {
  name: "link-issue",
  ...AS_NOTIFIER,
  survey: async (project, outbox_id) =>
    (await listUnlinked(project, outbox_id)).map(({ outbox_id: subject, url }) => ({
      subject,
      action: `draft a link to ${url} for the thread that it came from`,
    })),
  async run(context, outbox_id) {
    const { store, config } = context;
    const [unlinked] = await listUnlinked(context, outbox_id);
    if (!unlinked) return "";
    const { signal_id, idempotency_key, cluster_id, url } = unlinked;
    const { language } = await getSignal(store.db, signal_id);
    const link: OutboxIntent = {
      kind: "link",
      idempotency_key: `${idempotency_key}-link`,
      task_id: null,
      signal_id,
      body: (await loadStatusWording(context))(language, { name: "tracked_in", value: url ?? "" }),
      asserts: [{ fact: "in_problem", cluster_id }],
      approved_by: autoApprover(config, "reply"),
    };
    await store.transaction((tx) => enqueue(tx, cluster_id, [link], store.now()));
    return `drafted a link to ${url}`;
  },
};

async function listUnlinked({ store: { db }, config }: Project, only?: string) {
  if (isSwitchedOff(config, "track") || isSwitchedOff(config, "reply")) return [];
  return db
    .selectFrom("tracker_issues as issue")
    .crossJoin("outbox")
    .crossJoin("signals")
    .crossJoin("clusters")
    .where("issue.opened_for", "is not", null)
    .whereRef("outbox.outbox_id", "=", "issue.opened_for")
    .where(
      sql<boolean>`not exists (select 1 from outbox link where link.idempotency_key = outbox.idempotency_key || '-link')`,
    )
    .whereRef("signals.source", "=", "issue.source")
    .whereRef("signals.source_scope", "=", "issue.source_scope")
    .where(sql<boolean>`signals.source_id = cast(issue.number as text) and clusters.status <> 'closed'`)
    .whereRef("clusters.cluster_id", "=", "signals.cluster_id")
    .where("signals.visibility", "=", "public")
    .where("clusters.audience", "=", "public")
    .$if(only !== undefined, (query) => query.where("outbox.outbox_id", "=", only ?? ""))
    .select(["outbox.outbox_id", "outbox.signal_id", "idempotency_key", "clusters.cluster_id", "source_url as url"])
    .orderBy("outbox.created_at")
    .execute();
}
