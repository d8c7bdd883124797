import type { Config } from "../../../core/config/config.ts";
import { isReviewedOnForge } from "../../../core/config/forge.ts";
import type { PullRequest } from "../../../core/records/pull-request.ts";
import type { Attempt, Review, Task } from "../../../core/records/task.ts";
import { count, listOf, shortCommit } from "../../../core/text.ts";
import { autoApprover, isSwitchedOff, waitAtDoor } from "../../../domain/outward/door.ts";
import { openForge } from "../../../domain/outward/forge.ts";
import type { Project } from "../../../domain/project.ts";
import type { Due, Step } from "../../../domain/step.ts";
import { blockingGates, countingReviews, SELF_REVIEW, waivedGates } from "../../../domain/tasks/approval.ts";
import { whyPublishingNeedsPerson } from "../../../domain/tasks/publishing.ts";
import { FAILED_CHECKS } from "../../../domain/tasks/reviews.ts";
import { attemptsOf } from "../../../store/attempts.ts";
import { pullRequestOf, tasksWithOpenPull, updatePullRequest } from "../../../store/pull-requests.ts";
import { getTask, reviewsOf } from "../../../store/tasks.ts";

const LEAD = "> **Review:** ";
const NOTE_LINE = /^> \*\*Review:\*\* .*(?:\r?\n){0,2}/m;
const HOW_TO_REVIEW =
  "This is the only review that the patch needs, from anyone who may write to this repository. Requested changes and failed checks go back to the worker.";

/** Keeps the first line of a pull request's description true, as its task moves. */
export const pullNoteStep: Step = {
  name: "pull-note",
  role: "releaser",
  permission: "release",
  async survey(project, only) {
    const { config, store } = project;
    if (!isReviewedOnForge(config) || (await waitAtDoor(project, "publish", { off: true }))) return [];
    const due: Due[] = [];
    for (const task of await tasksWithOpenPull(store.db, only)) {
      const record = await pullRequestOf(store.db, task.task_id);
      if (!record?.published || task.ended_at || task.landed) continue;
      if (record.note !== (await writeNote(project, task, record)))
        due.push({ subject: task.task_id, action: "say on its pull request what it waits for" });
    }
    return due;
  },
  async run(context, task_id) {
    const { store } = context;
    const [forge, record] = [openForge(context), await pullRequestOf(store.db, task_id)];
    if (!forge || !record?.number) return "it has no pull request";
    const note = await writeNote(context, await getTask(store.db, task_id), record);
    const pull = await forge.readPull(record.number);
    const body = withNote(pull.body, note);
    if (pull.state === "open" && body !== pull.body) await forge.editPull(pull.number, { body });
    await store.transaction((tx) => updatePullRequest(tx, task_id, { note }));
    return `${pull.url} says what it waits for`;
  },
};

/** The rest of the description stays, since a maintainer may have edited it. */
export function withNote(body: string, note: string): string {
  return `${LEAD}${note}\n\n${body.replace(NOTE_LINE, "")}`;
}

/** Where the pull request stands. It is public, so it gives no reason that a person or an agent wrote. */
export async function writeNote(project: Project, task: Task, record: PullRequest): Promise<string> {
  const { store, config } = project;
  const attempts = await attemptsOf(store.db, task.task_id);
  const latest = attempts.at(-1);
  const shown = attempts.findLast(({ head }) => head === record.published);
  const reviews = countingReviews(config, await reviewsOf(store.db, task.task_id)).filter(
    ({ head }) => head === shown?.head,
  );
  const feedback = describeFeedback(reviews);
  if (task.ended_at || task.landed) return `${feedback}${describeEnd(task, latest)}`;
  if (record.foreign_head)
    return `Someone else pushed ${shortCommit(record.foreign_head)}, which Hearsay has not proven and will not merge. Merge it yourself, or undo the push.`;
  if (!shown || !latest) return HOW_TO_REVIEW;
  if (shown !== latest || shown.status === "failed") {
    const sentBack = `Attempt ${shown.number} of ${task.contract.budget.attempts} went back to the worker.`;
    return `${feedback}${sentBack} ${await describeNextPatch(project, task, latest)}`;
  }

  const requesters = listOf(record.change_requests.map(({ by }) => asName(by)));
  if (requesters)
    return `This is attempt ${shown.number} of ${task.contract.budget.attempts}. It waits for ${requesters}, who asked for changes, to look again. Hearsay will not merge it until that request is replaced by an approval, or dismissed.`;
  if (task.status === "release_ready" && record.objection)
    return "It is approved, and waits until the required checks and the branch's rules allow the merge.";
  if (task.status === "release_ready" && !autoApprover(config, "merge"))
    return `It is approved. Merge it here${isSwitchedOff(config, "merge") ? "" : `, or have an owner ${asCommand(config, task, "merge")}`}.`;
  if (task.status === "review_pending" && reviews.at(-1)?.report.verdict === "approve")
    return "The project's checks or policy have changed since this was approved, so it needs a new approval.";
  const hasAuthorApproved = Object.values(record.judged).includes("author");
  if (hasAuthorApproved && !(await waivedGates(store.db, shown)).includes(SELF_REVIEW))
    return `${HOW_TO_REVIEW} The approval of someone who worked on the patch does not count, unless an owner waives \`${SELF_REVIEW}\`.`;
  return HOW_TO_REVIEW;
}

function asCommand(config: Config, { task_id }: Task, verb: "prove" | "publish" | "merge"): string {
  return isSwitchedOff(config, "track") ? `run \`hearsay task ${verb} ${task_id}\`` : `comment \`/hearsay ${verb}\``;
}

/** In a code span, which mentions nobody. */
function asName(login: string): string {
  return `\`${login.replace(/[^\w.[\]-]/g, "")}\``;
}

function describeFeedback(reviews: readonly Review[]): string {
  const from = reviews
    .filter(({ forge_id, report }) => forge_id && report.verdict !== "approve")
    .map(({ reviewer }) => reviewer);
  const people = [...new Set(from)].filter((id) => id !== FAILED_CHECKS).map((id) => asName(id.replace(/^\w+:/, "")));
  return `${people.length > 0 ? `${listOf(people)} asked for changes. ` : ""}${from.includes(FAILED_CHECKS) ? "A check failed. " : ""}`;
}

async function describeNextPatch(project: Project, task: Task, latest: Attempt): Promise<string> {
  const { store, config } = project;
  const gates = (await blockingGates(store.db, latest)).map((code) => `\`${code}\``);
  if (gates.length > 0) {
    const waive = isSwitchedOff(config, "track") ? "waive a gate" : "comment `/hearsay waive GATE REASON`";
    return `The next patch is not pushed, because its proof is blocked on ${listOf(gates)}. An owner can read it with \`hearsay task show ${task.task_id} --diff\`, and ${waive}. To repeat the proof, ${asCommand(config, task, "prove")}.`;
  }
  return latest.status === "proven" && (await whyPublishingNeedsPerson(project, task, latest))
    ? `The next patch is proven, and waits for an owner to ${asCommand(config, task, "publish")}.`
    : "The next patch comes here once its proof passes.";
}

function describeEnd({ landed, status, contract }: Task, latest: Attempt | undefined): string {
  if (landed) return `Hearsay closed this, because the fix reached the target as ${shortCommit(landed)}.`;
  const again = "The problem is back in triage, and the branch stays for anyone who wants to finish it.";
  if (status !== "triaged") return "Hearsay closed this, because its problem is closed.";
  if (latest?.report && latest.report.outcome !== "done")
    return `Hearsay closed this, because the worker gave up. ${again}`;
  if (latest?.status === "failed" && latest.number >= contract.budget.attempts)
    return `Hearsay closed this, because its attempts ran out: the budget of ${count(contract.budget.attempts, "attempt")} is spent. ${again}`;
  return `Hearsay closed this, because its task was cancelled. ${again}`;
}
