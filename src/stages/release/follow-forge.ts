import { isMirrored } from "../../adapters/forges/git/refs.ts";
import { forgeScope, isReviewedOnForge } from "../../core/config/forge.ts";
import type { Task } from "../../core/records/task.ts";
import { shortCommit } from "../../core/text.ts";
import { isSwitchedOff, waitAtDoor } from "../../domain/outward/door.ts";
import { fetchTarget, openForge } from "../../domain/outward/forge.ts";
import { Tries } from "../../domain/polling.ts";
import type { Project } from "../../domain/project.ts";
import type { Leased, Step } from "../../domain/step.ts";
import { pullRequestOf, tasksWithOpenPull, updatePullRequest } from "../../store/pull-requests.ts";
import { sourceState } from "../../store/sources.ts";
import { getTask, waiversOf } from "../../store/tasks.ts";
import { withNote, writeNote } from "./forge-review/note.ts";
import { findTaskPull, syncPullRequest } from "./pull-request.ts";

const REPOSITORY = "forge";

/** Whether the task has ended or landed, so that its pull request is no longer needed. */
function isSettled({ ended_at, landed }: Task): boolean {
  return ended_at !== null || landed !== null;
}

/**
 * The step that reads the forge, for one run of the engine: once, or when watching about once a minute and after a
 * webhook. No record says that a poll is due, so `status` never lists one. `readMore` runs after each fetch of the target.
 */
export function followForge(watch: boolean, readMore?: (context: Leased) => Promise<void>): Step {
  const waiversSeen = new Map<string, number>();
  const tries = new Tries(watch);
  return {
    name: "forge",
    role: "releaser",
    permission: "release",
    async survey({ config, store }, only) {
      if (!isMirrored(config)) return [];
      const tasks = (await tasksWithOpenPull(store.db, only)).filter((task) => !isSettled(task));
      // A waiver can make an approval count that was read before it.
      for (const { task_id } of isReviewedOnForge(config) ? tasks : []) {
        const waivers = (await waiversOf(store.db, task_id)).length;
        if (waivers > (waiversSeen.get(task_id) ?? waivers)) tries.forget(task_id);
        waiversSeen.set(task_id, waivers);
      }
      const wokenAt = watch ? await lastWokenAt({ config, store }) : "";
      return [REPOSITORY, ...tasks.map(({ task_id }) => task_id)]
        .filter((subject) => tries.isDue({ store }, subject) || wokenAt > (tries.lastAt(subject) ?? ""))
        .map((subject) => ({ subject, action: "read the forge" }));
    },
    run: (context, subject) =>
      tries.run(context, subject, async () => {
        const message = await readForge(context, subject);
        if (subject === REPOSITORY) await readMore?.(context);
        return message;
      }),
  };
}

/** A webhook for a review or a release wakes the repository's source, so its being collected is the sign of one. */
async function lastWokenAt({ config: { forge, sources }, store }: Pick<Project, "config" | "store">): Promise<string> {
  if (forge.kind === "git") return "";
  const scope = forgeScope(forge).source_scope;
  if (!sources.some((source) => source.kind === "github" && source.webhook && source.repo.toLowerCase() === scope))
    return "";
  const { collected_at } = await sourceState(store.db, `${forge.kind}:${scope}`);
  // Another machine's clock may be ahead, and the poll would then be due without end.
  return collected_at && collected_at <= store.now() ? collected_at : "";
}

/** Returns an empty message unless the task has moved. */
async function readForge(context: Leased, subject: string): Promise<string> {
  const forge = openForge(context);
  if (subject === REPOSITORY || !forge) return fetchTarget(context).then(() => "");
  const seen = await syncPullRequest(context, forge, await getTask(context.store.db, subject), { isPoll: true });
  if (!seen || "open" in seen) return seen?.approved ?? "";
  return "landed" in seen ? `its pull request landed as ${shortCommit(seen.landed)}` : seen.sentBack;
}

/** Closes the pull request of a task that has ended, or whose fix reached the target some other way. */
export const closePullStep: Step = {
  name: "close",
  role: "releaser",
  permission: "release",
  async survey(project, only) {
    const { config, store } = project;
    if (config.forge.kind === "git" || isSwitchedOff(config, "publish")) return [];
    const tasks = (await tasksWithOpenPull(store.db, only)).filter(isSettled);
    const need = (await waitAtDoor(project, "publish")) ?? { action: "close its pull request" };
    return tasks.map(({ task_id }) => ({ subject: task_id, ...need }));
  },
  async run(context, task_id) {
    const { store } = context;
    const forge = openForge(context);
    const record = await pullRequestOf(store.db, task_id);
    const task = await getTask(store.db, task_id);
    const pull = forge && (await findTaskPull(forge, task, record));
    if (pull?.state === "open") {
      const note = record && isReviewedOnForge(context.config) && (await writeNote(context, task, record));
      await forge?.editPull(pull.number, { state: "closed", ...(note && { body: withNote(pull.body, note) }) });
    }
    const state = pull?.state === "merged" ? "merged" : "closed";
    const seen = { number: pull?.number ?? null, url: pull?.url ?? null, objection: null, queued: null };
    await store.transaction((tx) => updatePullRequest(tx, task_id, { ...seen, state }));
    return pull ? `${pull.url} is ${state}` : "it had no pull request";
  },
};
