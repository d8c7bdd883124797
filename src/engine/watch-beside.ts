import { messageOf } from "../core/errors.ts";
import type { Project } from "../domain/project.ts";
import { redact } from "../system/redaction/index.ts";
import { type EngineOptions, runEngine } from "./run.ts";
import { rest } from "./workers/context.ts";

const RESTART_MS = 30_000;

export type BesideOptions = Pick<EngineOptions, "current" | "signal" | "onOutcome">;

/**
 * Runs some steps in an engine of their own until the signal aborts, so that an agent's half hour does not delay them.
 * `what` names them in the message of a fault, after which it starts again.
 */
export async function watchBeside(
  { progress }: Project,
  what: string,
  options: Omit<EngineOptions, "watch">,
): Promise<void> {
  const { signal } = options;
  while (!signal.aborted) {
    try {
      await runEngine({ ...options, watch: true });
    } catch (error) {
      if (!signal.aborted) progress({ message: `${what} will be tried again: ${await redact(messageOf(error))}` });
    }
    await rest(RESTART_MS, signal);
  }
}
