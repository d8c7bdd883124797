import type { Wait } from "../core/records/wait.ts";
import type { Actor, Permission, Role } from "../core/roles.ts";
import type { Lease } from "../store/leases.ts";
import type { Project } from "./project.ts";

/** Work that the engine can do now. `action` says what, in words for `run --dry-run`. */
export interface Due {
  subject: string;
  action: string;
}

/** Work that waits for someone or something. */
export interface Waiting extends Wait {
  subject: string;
}

export type Pending = Due | Waiting;

export function isDue(pending: Pending): pending is Due {
  return "action" in pending;
}

/**
 * A project, as seen by the holder of one lease. Its `store.transaction` commits only while the lease holds, so
 * every write of a step goes through that.
 */
export interface Leased extends Project {
  actor: Actor;
  lease: Lease;
}

/** One kind of work that the engine does. Nothing is queued: what is due follows from the records. */
export interface Step {
  name: string;
  /** The engine acts in this role, and needs this permission. */
  role: Role;
  permission: Permission;
  /** Reads only. With `subject`, it may leave out the others. */
  survey(project: Project, subject?: string): Promise<Pending[]>;
  /** Runs under the subject's lease, and says what happened. It must be safe to run again after a crash at any point. */
  run(context: Leased, subject: string): Promise<string>;
}
