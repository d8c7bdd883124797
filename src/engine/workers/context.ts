import { setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "../../core/errors.ts";
import type { Role } from "../../core/roles.ts";
import type { Project } from "../../domain/project.ts";
import { redact } from "../../system/redaction/index.ts";
import type { EngineOptions } from "../run.ts";
import type { Mirror } from "./mirror.ts";
import type { Queue } from "./queue.ts";

const REPEAT_AFTER_MS = 60_000;

export interface WorkerOptions extends Omit<EngineOptions, "watch" | "signal"> {
  /** Its signal is the one that running steps get, so it must outlast `drain`. */
  project: Project;
  databaseUrl: string;
  /** Once it aborts no step starts, and the worker returns when the running ones have ended. */
  drain: AbortSignal;
  /** What just one worker of a role does beside its surveys, until the signal aborts. */
  duties?: Partial<Record<Role, (signal: AbortSignal) => Promise<void>>>;
  /** Called once the worker takes steps. */
  onReady?(): void;
}

export interface Worker extends WorkerOptions {
  queue: Queue;
  mirror: Mirror;
  /** For trouble that the worker outlasts, such as a database that is away. */
  complain(trouble: unknown): void;
}

/** Says each kind of trouble at most once a minute, since every loop of a worker meets the same outage. */
export function complainer({ progress }: Project): Worker["complain"] {
  const recent = new Set<string>();
  return (trouble) => {
    const message = messageOf(trouble);
    if (recent.has(message)) return;
    recent.add(message);
    setTimeout(() => recent.delete(message), REPEAT_AFTER_MS).unref();
    void redact(message).then((safe) => progress({ message: `Will try again: ${safe}` }));
  };
}

/** Ends early, and quietly, when `signal` aborts. */
export function rest(ms: number, signal: AbortSignal): Promise<void> {
  return sleep(ms, undefined, { signal }).catch(() => {});
}
