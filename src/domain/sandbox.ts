import { blocked } from "../core/errors.ts";
import type { Attempt } from "../core/records/task.ts";
import { type Actor, isProgram, type Role } from "../core/roles.ts";
import { liveLeases, WORKERS_PREFIX } from "../store/leases.ts";
import { rowsWhere } from "../store/rows.ts";
import { onlyToolchainVariables } from "../system/environment.ts";
import { findSandbox, requireSandbox, type Sandbox } from "../system/sandbox/index.ts";
import type { Settings } from "../system/settings.ts";
import type { Project } from "./project.ts";
import type { TaskWait } from "./tasks/step.ts";

// What may run on a machine that has no sandbox: a person's own work, and what is merged. `sandbox: none` counts as
// having one, except for a stranger's code. This file holds every form of that rule.

/** Whether the patch could be an agent's. Only what a person wrote in their own claimed workspace is not. */
export function needsSandbox({ worker, workspace, from_diff }: Attempt): boolean {
  return isProgram(worker) || workspace === null || from_diff === true;
}

/** Whether the commit is the head of a patch that needs a sandbox, and that `target` does not have. */
export async function isUnmergedPatchOfAgent({ store, git }: Project, head: string, target: string): Promise<boolean> {
  const attempts = await rowsWhere(store.db, "attempts", { head }).selectAll().execute();
  return attempts.some(needsSandbox) && !(await git.isAncestor(head, target));
}

/** The sandbox in which to run an unmerged patch. It throws if the patch needs one and this machine has none. */
export async function sandboxForPatch(project: Project, attempt: Attempt): Promise<Sandbox> {
  const sandbox = await project.sandbox();
  if (needsSandbox(attempt)) requireSandbox(sandbox);
  return sandbox;
}

/** The sandbox for code that the caller chooses, such as a commit to prove. Only a person may go without one. */
export async function sandboxForCaller(settings: Settings, actor: Actor): Promise<Sandbox> {
  const sandbox = await findSandbox(settings);
  if (isProgram(actor.id)) requireSandbox(sandbox);
  return sandbox;
}

/**
 * The sandbox for a stranger's pull request, which `sandbox: none` does not replace. It may write to no folder that
 * other runs use, and gets only the variables that toolchains need.
 */
export async function sandboxForStranger(settings: Settings): Promise<Sandbox> {
  const { read, write } = settings.config.sandbox_paths;
  const config = { ...settings.config, sandbox_paths: { read: [...read, ...write], write: [] } };
  const sandbox = await findSandbox({ ...settings, config });
  if (sandbox.name === "none") {
    const cure = sandbox.missing ?? "Take `sandbox: none` out of hearsay.yaml.";
    throw blocked("no_sandbox", "There is no sandbox here, so a stranger's code is not run.", cure);
  }
  return {
    ...sandbox,
    run: (request, confinement) => sandbox.run({ ...request, env: onlyToolchainVariables(request.env) }, confinement),
  };
}

/** The lease of the worker that surveys a role's steps, among the workers with a sandbox or among those without. */
export function surveyorLease(role: Role, hasSandbox: boolean): string {
  return `${WORKERS_PREFIX}${hasSandbox ? "survey" : "unconfined"}:${role}`;
}

async function hasSandboxedWorker({ store }: Project, role: Role): Promise<boolean> {
  return (await liveLeases(store.db, surveyorLease(role, true))).length > 0;
}

/** Why no machine can run the role's steps that need a sandbox, if neither this one nor a running worker can. */
export async function findSandboxLack(project: Project, role: Role): Promise<string | undefined> {
  const { missing } = await project.sandbox();
  return missing && !(await hasSandboxedWorker(project, role)) ? missing : undefined;
}

/** Refuses to take on a proof that neither this machine nor a running worker could carry out. */
export async function requireSandboxedProver(project: Project): Promise<void> {
  if (await findSandboxLack(project, "worker")) requireSandbox(await project.sandbox());
}

/**
 * What a step that needs a sandbox waits for, if this machine has none. As a wait it is not due here, so it never
 * fails, and stays due for the workers that have one.
 */
export async function findSandboxWait(project: Project, role: Role, task_id: string): Promise<TaskWait | undefined> {
  const { missing } = await project.sandbox();
  if (!missing) return undefined;
  const next = { operation: "task show", input: { task_id } } as const;
  if (await hasSandboxedWorker(project, role))
    return { kind: "worker", on: "a worker with a sandbox", why: "this machine has none", ...next };
  const why = `its patch is not run, because there is no sandbox. ${missing} Or set \`sandbox: none\``;
  return { kind: "blocked", on: "an owner", why, ...next };
}
