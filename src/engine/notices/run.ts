import { messageOf } from "../../core/errors.ts";
import type { Project } from "../../domain/project.ts";
import { isDue } from "../../domain/step.ts";
import { redact } from "../../system/redaction/index.ts";
import { type EngineOptions, runEngine } from "../run.ts";
import { runStep } from "../run-step.ts";
import { rest } from "../workers/context.ts";
import { noticeStep } from "./step.ts";

const DESTINATIONS_AT_A_TIME = 8;
const RESTART_MS = 30_000;

/**
 * The end of `run --once`: sends each destination its batch, side by side. One that failed is tried again without its
 * back-off, since the next run may be days away.
 */
export async function sendNoticesNow(project: Project, onOutcome: EngineOptions["onOutcome"]): Promise<void> {
  const step = noticeStep("now");
  const due = (await step.survey(project)).filter(isDue);
  for (const result of await Promise.allSettled(due.map(({ subject }) => runStep(project, step, subject)))) {
    if (result.status === "rejected") throw result.reason;
    if (result.value) onOutcome(result.value);
  }
}

/**
 * Sends notices until the signal aborts. It has an engine of its own, so that an agent's half hour delays no alarm, and
 * a dead destination no step.
 */
export async function watchNotices(
  { progress }: Project,
  options: Pick<EngineOptions, "current" | "signal" | "onOutcome">,
): Promise<void> {
  const { signal } = options;
  const steps = [noticeStep("window")];
  while (!signal.aborted) {
    try {
      await runEngine({ ...options, steps, watch: true, concurrency: DESTINATIONS_AT_A_TIME });
    } catch (error) {
      if (!signal.aborted) progress({ message: `Notices will be tried again: ${await redact(messageOf(error))}` });
    }
    await rest(RESTART_MS, signal);
  }
}
