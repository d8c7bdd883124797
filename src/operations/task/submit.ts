import { readFile, stat } from "node:fs/promises";
import { z } from "zod";
import { invalid, messageOf, refused } from "../../core/errors.ts";
import type { Attempt } from "../../core/records/task.ts";
import type { Actor } from "../../core/roles.ts";
import type { Project } from "../../domain/project.ts";
import { sandboxForPatch } from "../../domain/tasks/patch.ts";
import { runStep } from "../../engine/run-step.ts";
import { proveLinkedStep } from "../../stages/release/prove-linked.ts";
import { submitDiff } from "../../stages/work/by-diff.ts";
import { baseHolds, canResume, claimTask, submitWorkspace } from "../../stages/work/by-hand.ts";
import { proveStep } from "../../stages/work/prove.ts";
import { getTask } from "../../store/tasks.ts";
import { Text, Texts } from "../operation.ts";
import { ownAttempt, underClaim } from "./claim.ts";
import { TaskInput, taskOperation, withTask } from "./operation.ts";

const PATCH_LENGTH = 500_000;
const TOO_LONG = `expected at most ${PATCH_LENGTH.toLocaleString("en-US")} characters`;

/** The diff that a caller gave, as text or as a file. */
async function readPatch(input: { patch?: string; patch_file?: string }): Promise<string | undefined> {
  const { patch, patch_file } = input;
  if (patch_file === undefined) return patch;
  try {
    if ((await stat(patch_file)).size > PATCH_LENGTH) throw new RangeError(TOO_LONG);
    return new TextDecoder("utf-8", { fatal: true }).decode(await readFile(patch_file));
  } catch (error) {
    throw invalid(
      "bad_patch",
      `${patch_file} cannot be read as a patch: ${messageOf(error)}`,
      "Name a unified diff in UTF-8, or submit from a workspace.",
    );
  }
}

/** After a refused patch, submitting again from the same base is the next attempt. */
async function attemptToSubmit(project: Project, actor: Actor, task_id: string, clone: boolean): Promise<Attempt> {
  const last = await ownAttempt(project, actor, task_id, "take a patch");
  if (clone && last.workspace === null)
    throw invalid("patch_missing", `Your claim on ${task_id} has no workspace.`, `Give a diff against ${last.base}.`);
  if (last.status === "running") return last;
  if (await (clone ? canResume : baseHolds)(project, await getTask(project.store.db, task_id), last))
    return withTask(project, actor, task_id, (context, task) => claimTask(context, task, { fresh: false, clone }));
  if (!clone)
    throw refused(
      "stale_base",
      `The base ${last.base} is too far behind the target.`,
      `\`hearsay task claim ${task_id}\` gives a new one.`,
    );
  throw refused(
    "stale_workspace",
    `The workspace ${last.workspace} is gone, or too far behind the target.`,
    `\`hearsay task claim ${task_id}\` makes a new one, with your last patch if that still fits.`,
  );
}

export async function proveNow(project: Project, task_id: string): Promise<void> {
  const outcome = (await runStep(project, proveStep, task_id)) ?? (await runStep(project, proveLinkedStep, task_id));
  if (outcome && outcome.result !== "done")
    project.progress({ message: `The proof could not run: ${outcome.message}` });
}

export const submit = taskOperation({
  permission: "work",
  without: ["patch_file"],
  input: TaskInput.extend({
    /** Not trimmed: a diff's last line may be a space. */
    patch: z.string().min(1, "expected a unified diff").max(PATCH_LENGTH, TOO_LONG).optional(),
    patch_file: Text.optional(),
    hypothesis: Text.optional(),
    summary: Text.optional(),
    risk: Texts,
    recommendation: Text.optional(),
  }),
  async act(input, project, actor) {
    const { task_id, hypothesis = "", summary = "", risk, recommendation = null } = input;
    const diff = await readPatch(input);
    // A diff that cannot be proven here is refused before it uses up an attempt.
    if (diff !== undefined) await sandboxForPatch(project, { workspace: null });
    const attempt = await attemptToSubmit(project, actor, task_id, diff === undefined);
    const report = { outcome: "done", hypothesis, summary, risks: risk, recommendation } as const;
    const [context, task] = [underClaim(project, actor, attempt), await getTask(project.store.db, task_id)];
    await (diff === undefined
      ? submitWorkspace(context, task, attempt, report)
      : submitDiff(context, task, attempt, report, diff));
    await proveNow(project, task_id);
  },
});
