import { setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "../../core/errors.ts";
import type { Role } from "../../core/roles.ts";
import { fetchTarget } from "../../domain/outward/forge.ts";
import type { Project } from "../../domain/project.ts";
import { redact } from "../../system/redaction/index.ts";
import type { EngineOptions } from "../run.ts";
import type { Queue } from "./queue.ts";

const REPEAT_AFTER_MS = 60_000;

export interface WorkerOptions extends Omit<EngineOptions, "watch" | "signal"> {
  /** Its signal is the one that running steps get, so it must outlast `drain`. */
  project: Project;
  databaseUrl: string;
  /** Once it aborts no step starts, and the worker returns when the running ones have ended. */
  drain: AbortSignal;
  /** Run by one worker at a time, such as listening to sources, until the signal aborts. */
  duties?: Partial<Record<Role, (signal: AbortSignal) => Promise<void>>>;
  /** Called once the worker takes steps. */
  onReady?(): void;
}

export interface Worker extends WorkerOptions {
  queue: Queue;
  mirror: Mirror;
  /** `sandbox: none` counts as having one. */
  hasSandbox: boolean;
  /** Reports an error that the worker survives, such as an unreachable database. */
  reportError(error: unknown): void;
}

/**
 * A step's name in the queue. Workers with a sandbox and workers without each have their own, so that none takes a job
 * that it would have to drop. A step that both can run is queued twice, and its lease lets one run it.
 */
export function queueName({ hasSandbox }: Worker, step: string): string {
  return hasSandbox ? step : `${step}:unconfined`;
}

/** Reports each message at most once a minute, since every loop of a worker meets the same outage. */
export function createErrorReporter({ progress }: Project): Worker["reportError"] {
  const recent = new Set<string>();
  return (error) => {
    const message = messageOf(error);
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

/** This clone's copy of the remote's target and tags. One fetch runs at a time, since two would fight over refs. */
export class Mirror {
  #last: Promise<void> = Promise.resolve();
  #next?: Promise<void>;
  #triedAt = Number.NEGATIVE_INFINITY;

  /** Settles with a fetch that began after this call. Callers that arrive together share it. */
  refresh(project: Project): Promise<void> {
    this.#next ??= this.#last.then(() => {
      this.#next = undefined;
      this.#triedAt = performance.now();
      return fetchTarget(project);
    });
    this.#last = this.#next.catch(() => {});
    return this.#next;
  }

  async refreshIfOlder(project: Project, ms: number): Promise<void> {
    if (performance.now() - this.#triedAt >= ms) await this.refresh(project);
  }
}
