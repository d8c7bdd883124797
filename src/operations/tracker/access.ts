import { codeOf } from "../../core/errors.ts";
import type { Actor } from "../../core/roles.ts";
import type { Project } from "../../domain/project.ts";
import { NEEDS_OWNER, Refusal } from "../../stages/tracker/commands/refusal.ts";
import type { Subject } from "../../stages/tracker/commands/subject.ts";
import { admitRecord } from "../clearance.ts";

/** An owner decides on every report. Any other writer is cleared for the audience of the issue on which they act. */
export function clearedFor(actor: Actor, { report, problem }: Subject): Actor {
  if (actor.roles.includes("owner")) return actor;
  return { ...actor, clearance: report?.visibility ?? problem?.audience ?? "public" };
}

/** Call it before saying anything about the problem's state. */
export async function requireCleared({ store }: Project, actor: Actor, { problem }: Subject): Promise<void> {
  if (!problem) return;
  await admitRecord(store, actor, "problem", problem.cluster_id).catch((error: unknown) => {
    throw ["not_found", "not_cleared"].includes(codeOf(error) ?? "") ? new Refusal(NEEDS_OWNER) : error;
  });
}
