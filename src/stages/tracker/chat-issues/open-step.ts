import { isNothingWritten } from "../../../adapters/sources/failures.ts";
import type { TrackerIssue } from "../../../core/ports/tracker.ts";
import { type OutboxItem, UNSENT } from "../../../core/records/outbox.ts";
import { DAY_MS, earlierBy } from "../../../core/time/period.ts";
import { isSwitchedOff, requireOpenDoor, waitAtDoor } from "../../../domain/outward/door.ts";
import { findInFlight } from "../../../domain/outward/in-flight.ts";
import type { Project } from "../../../domain/project.ts";
import type { Leased, Pending, Step } from "../../../domain/step.ts";
import { getCluster } from "../../../store/clusters.ts";
import { getOutboxItem, listOutbox, updateOutboxItem, withdraw } from "../../../store/outbox.ts";
import { getSignal } from "../../../store/signals/read.ts";
import { updateSource } from "../../../store/sources.ts";
import { updateTrackedIssue } from "../../../store/tracker-issues.ts";
import { listApprovalWaits } from "../drafts.ts";
import { fullName } from "../naming.ts";
import { readRepositories, type TrackedRepository } from "../repositories.ts";
import { isIntakeUnderWay } from "../work.ts";
import { chooseRepository, findRefusal, listIssueDrafts } from "./draft.ts";

/** Opens the issues in the outbox, and withdraws those that may no longer be opened. */
export const openIssueStep: Step = {
  name: "open-issue",
  role: "notifier",
  permission: "reply",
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

async function assess(
  project: Project,
  repositories: TrackedRepository[],
  item: OutboxItem,
): Promise<Pending | Pending[]> {
  const subject = item.outbox_id;
  if (item.status === "sending") return { subject, action: "find out whether the issue was opened" };
  const why = await findChange(project, repositories, item);
  if (why) return { subject, action: `withdraw the issue: ${why}` };
  if (item.status === "waiting") return listApprovalWaits(project.store.db, [item]);
  return { subject, ...((await waitAtDoor(project, "track")) ?? { action: `open an issue:\n${item.body}` }) };
}

async function findChange(
  project: Project,
  repositories: TrackedRepository[],
  item: OutboxItem,
): Promise<string | undefined> {
  const { db } = project.store;
  if (isSwitchedOff(project.config, "track")) return "autonomy.tracker is off";
  if (!chooseRepository(project, repositories)) return "its repository is no longer a source";
  const { cluster_id } = await getCluster(db, item.cluster_id);
  const other = (await listIssueDrafts(db, cluster_id)).find(({ status }) => status === "sent" || status === "sending");
  if (other) return `${other.outbox_id} is the problem's issue`;
  const refusal = await findRefusal(db, repositories, cluster_id, await getSignal(db, item.signal_id));
  return refusal?.message.replace(/\.$/, "");
}

async function open(context: Leased, repository: TrackedRepository, item: OutboxItem): Promise<string> {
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

async function settleInterrupted(
  context: Leased,
  repository: TrackedRepository | undefined,
  item: OutboxItem,
): Promise<string> {
  const found =
    repository &&
    (await findInFlight(
      () => findOpened(context, repository, item),
      (issue) => !issue,
      context.signal,
    ));
  if (found) return record(context, repository, item, found);
  await tryAgain(context, item);
  return "the issue had not been opened";
}

async function findOpened(
  { store }: Project,
  { tracker }: TrackedRepository,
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
  repository: TrackedRepository,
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
