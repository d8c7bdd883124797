import { HearsayError } from "../../core/errors.ts";
import type { Wait } from "../../core/records/wait.ts";
import { count } from "../../core/text.ts";
import { waitAtDoor } from "../../domain/outward/door.ts";
import { loadStatusWording, type StatusWording } from "../../domain/outward/status-wording.ts";
import type { Project } from "../../domain/project.ts";
import type { Leased, Pending, Step } from "../../domain/step.ts";
import { enqueue, withdraw } from "../../store/outbox.ts";
import { rowsWhere } from "../../store/rows.ts";
import { dequeue } from "../../store/tracker-queue.ts";
import { writeComment } from "./display.ts";
import { listApprovalWaits } from "./drafts.ts";
import { fullName } from "./naming.ts";
import { listEffects, type Update } from "./updates.ts";
import { needsApproval, QUEUE, readWork } from "./work.ts";
import { writeUpdate } from "./write.ts";

/** Keeps each issue's status comment, labels and state in line with its problem. */
export const trackerStatusStep: Step = {
  name: "tracker-status",
  role: "notifier",
  permission: "reply",
  async survey(project, subject) {
    const { updates, outdated, unapproved, idle } = await readWork(project, subject);
    const pending: Pending[] = await listApprovalWaits(project.store.db, unapproved);
    for (const { signal_id, outbox_id } of outdated)
      pending.push({ subject: signal_id, action: `withdraw ${outbox_id}, an update that no longer applies` });
    let wording: Promise<StatusWording> | undefined;
    const word = (): Promise<StatusWording> => (wording ??= loadStatusWording(project));
    for (const update of updates) pending.push(await assess(project, update, word));
    const changes = idle.reduce((sum, queued) => sum + queued.changes, 0);
    if (changes > 0)
      pending.push({ subject: QUEUE, action: `note that no issue needs an update for ${count(changes, "change")}` });
    return pending;
  },
  async run(context, subject) {
    const { store } = context;
    const { updates, outdated, idle } = await readWork(context, subject);
    await store.transaction(async (tx) => {
      await dequeue(tx, idle);
      for (const { outbox_id } of outdated)
        await withdraw(tx, outbox_id, "the issue's problem has changed", store.now());
    });
    const [update] = subject === QUEUE ? [] : updates;
    if (!update) return outdated.length > 0 ? "withdrew an update that no longer applies" : "";
    const body = update.draft?.body ?? (await writeComment(update.display, await loadStatusWording(context)));
    return needsApproval(context, update) ? draft(context, update, body) : writeUpdate(context, update, body);
  },
};

async function assess(project: Project, update: Update, word: () => Promise<StatusWording>): Promise<Pending> {
  const { issue, draft } = update;
  const subject = issue.signal_id;
  const isDraft = needsApproval(project, update);
  const wait = !isDraft && ((await waitAtDoor(project, "track")) ?? (await findLockOrRateLimit(project, update)));
  if (wait) return { subject, ...wait };
  // A faulty template must not stop the survey. The step fails on it, and says why.
  const body =
    draft?.body ??
    (await word().then(
      (loaded) => writeComment(update.display, loaded),
      (error: unknown) => (error instanceof HearsayError ? `(${error.message})` : Promise.reject(error)),
    ));
  const what = [`${isDraft ? "draft an update of" : "update"} ${fullName(issue)}`, ...listEffects(update)].join(", ");
  return { subject, action: `${what}:\n${body}` };
}

async function findLockOrRateLimit({ store }: Project, { issue, repository }: Update): Promise<Wait | undefined> {
  const wait = { kind: "forge", on: "the forge", operation: "run", input: { once: true } } as const;
  const { obstacle, updated_at } = issue.record;
  if (obstacle === "locked" && (updated_at ?? "") >= (repository.collected_at ?? ""))
    return { ...wait, why: `${fullName(issue)} is locked, and is updated once it is unlocked` };
  // Only a rate limit postpones a step without counting as a failure. It holds for the other issues too.
  const limit = await rowsWhere(store.db, "step_failures", { step: trackerStatusStep.name, failures: 0 })
    .select("retry_at")
    .where("retry_at", ">", store.now())
    .where("subject", "<>", issue.signal_id)
    .executeTakeFirst();
  return limit && { ...wait, why: `its rate limit holds ${fullName(issue)} until ${limit.retry_at}` };
}

function draft({ store }: Leased, update: Update, body: string): Promise<string> {
  const { issue, key: idempotency_key } = update;
  const { signal_id } = issue;
  return store.transaction(async (tx) => {
    const former = rowsWhere(tx, "former_members", { signal_id }).select("cluster_id").orderBy("cluster_id");
    const cluster_id = issue.cluster_id ?? (await former.executeTakeFirstOrThrow()).cluster_id;
    const intent = { idempotency_key, signal_id, body, effects: listEffects(update), asserts: [] };
    await enqueue(tx, cluster_id, [{ kind: "status", task_id: null, approved_by: null, ...intent }], store.now());
    return `drafted an update of ${fullName(issue)}`;
  });
}
