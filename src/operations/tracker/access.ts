import { codeOf } from "../../core/errors.ts";
import type { Signal } from "../../core/records/signal.ts";
import type { Actor } from "../../core/roles.ts";
import type { Project } from "../../domain/project.ts";
import { NEEDS_OWNER, Refusal } from "../../stages/tracker/commands/refusal.ts";
import type { Subject } from "../../stages/tracker/commands/subject.ts";
import { signalsOf } from "../../store/signals/read.ts";
import { admitRecord } from "../clearance.ts";

/** An owner decides on every report. Any other writer is cleared for the audience of the issue on which they act. */
export function clearedFor(actor: Actor, { report, problem }: Subject): Actor {
  if (actor.roles.includes("owner")) return actor;
  return { ...actor, clearance: report?.visibility ?? problem?.audience ?? "public" };
}

/** Call it before saying anything about the problem's state. */
export async function requireCleared({ store }: Project, actor: Actor, { report, problem }: Subject): Promise<void> {
  if (!problem || actor.roles.includes("owner")) return;
  await admitRecord(store, actor, "problem", problem.cluster_id).catch((error: unknown) => {
    throw ["not_found", "not_cleared"].includes(codeOf(error) ?? "") ? new Refusal(NEEDS_OWNER) : error;
  });
  if (problem.critical !== "security") return;
  // A security report is stored as private even in a public repository, so there its audience says nothing.
  const isHere = ({ source, source_scope }: Signal): boolean =>
    source === report?.source && source_scope === report.source_scope;
  if (!(await signalsOf(store.db, problem.cluster_id)).every(isHere)) throw new Refusal(NEEDS_OWNER);
}
