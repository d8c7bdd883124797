import type { Project } from "../../domain/project.ts";
import { isDue } from "../../domain/step.ts";
import type { EngineOptions } from "../run.ts";
import { runStep } from "../run-step.ts";
import { type BesideOptions, watchBeside } from "../watch-beside.ts";
import { noticeStep } from "./step.ts";

const DESTINATIONS_AT_A_TIME = 8;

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
export function watchNotices(project: Project, options: BesideOptions): Promise<void> {
  const steps = [noticeStep("window")];
  return watchBeside(project, "Notices", { ...options, steps, concurrency: DESTINATIONS_AT_A_TIME });
}
