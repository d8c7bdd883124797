import { setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "../core/errors.ts";
import type { Project } from "../domain/project.ts";
import type { Step } from "../domain/step.ts";
import { isOutage } from "../store/backend.ts";
import { readAgenda } from "./agenda.ts";
import { runStep, type StepOutcome } from "./run-step.ts";

const POLL_MS = 2000;

export interface EngineOptions {
  steps: readonly Step[];
  /** The project with its settings as they are now, or undefined while they cannot be read. */
  current(): Promise<Project | undefined>;
  /** Keep looking for due steps until `signal` aborts. */
  watch: boolean;
  concurrency: number;
  signal: AbortSignal;
  onOutcome(outcome: StepOutcome): void;
}

/** Runs due steps until nothing more can move. No step is still running when it returns or throws. */
export async function runEngine({
  steps,
  current,
  watch,
  concurrency,
  signal,
  onOutcome,
}: EngineOptions): Promise<void> {
  const running = new Map<string, Promise<void>>();
  const faults: unknown[] = [];
  let queue: Array<{ step: string; subject: string }> = [];

  /** While watching, an unreachable or busy database is only reported. Due steps are found again by the next survey. */
  function ignoreOutage({ progress }: Project, error: unknown): undefined {
    if (!watch || !isOutage(error)) throw error;
    progress({ message: `${messageOf(error)} Trying again.` });
  }

  function start(project: Project, step: Step, subject: string): void {
    const finished = runStep(project, step, subject)
      .then((outcome) => outcome && onOutcome(outcome))
      .catch((error: unknown) => ignoreOutage(project, error))
      .catch((error: unknown) => void faults.push(error))
      .finally(() => running.delete(subject));
    running.set(subject, finished);
  }

  try {
    while (!signal.aborted && faults.length === 0) {
      const project = await current();
      const wasIdle = running.size === 0 && queue.length === 0;
      if (project && queue.length === 0) {
        queue = (await readAgenda(project, steps).catch((error: unknown) => ignoreOutage(project, error)))?.due ?? [];
      }
      // Only a survey that began with nothing running can show that nothing is left.
      if (wasIdle && queue.length === 0 && !watch) break;
      while (project && !signal.aborted && running.size < concurrency) {
        const due = queue.shift();
        if (!due) break;
        const step = steps.find(({ name }) => name === due.step);
        if (step && !running.has(due.subject)) start(project, step, due.subject);
      }
      if (running.size > 0 || watch) await waitForChange([...running.values()], signal);
    }
  } finally {
    await Promise.all(running.values());
  }
  if (faults.length > 0) throw faults[0];
  signal.throwIfAborted();
}

/** Resolves when a step ends, the poll interval passes, or the engine is stopped. */
async function waitForChange(running: Promise<void>[], signal: AbortSignal): Promise<void> {
  const timer = new AbortController();
  const wake = (): void => timer.abort();
  signal.addEventListener("abort", wake);
  await Promise.race([...running, sleep(POLL_MS, undefined, { signal: timer.signal }).catch(() => {})]);
  signal.removeEventListener("abort", wake);
  wake();
}
