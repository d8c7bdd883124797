import { oneLine } from "../../core/text.ts";
import type { ModelSpend } from "../../domain/budget.ts";
import { startMeter } from "../../domain/budget.ts";
import type { Project } from "../../domain/project.ts";
import type { Step } from "../../domain/step.ts";
import { readAgenda } from "../../engine/agenda.ts";
import { runStep } from "../../engine/run-step.ts";
import { groupPending } from "../../stages/grouping/group.ts";
import { comparePending } from "../../stages/grouping/meaning/index.ts";
import { modelJoinStep } from "../../stages/grouping/model-joins.ts";
import { modelScreenStep } from "../../stages/screening/model-screen.ts";

const SAMPLES = 5;

export interface ModelScreening {
  cost: ModelSpend;
  /** Why the model did not get through everything. What is left waits for `run`, and is in the inbox meanwhile. */
  model_notice: string | null;
  excluded_samples: Array<{ signal_id: string; text: string }>;
}

/** Groups what is pending, with `models.screen` asked before and after. A model that is down holds nothing up. */
export async function groupWithModel(project: Project): Promise<ModelScreening> {
  const since = project.store.now();
  const readMeter = await startMeter(project, "screen");
  let model_notice = await runUntilDone(project, modelScreenStep);
  await groupPending(project);
  await comparePending(project);
  model_notice ??= await runUntilDone(project, modelJoinStep);
  const cost = await readMeter();
  return { cost, model_notice, excluded_samples: cost.calls > 0 ? await droppedSince(project, since) : [] };
}

/** Runs the step until it is no longer due, and says what stopped it early. */
async function runUntilDone(project: Project, step: Step): Promise<string | null> {
  for (;;) {
    const { due, waiting, retrying, parked } = await readAgenda(project, [step], step.name);
    if (!due[0]) return waiting[0]?.why ?? [...retrying, ...parked][0]?.error ?? null;
    project.progress({ message: `Going to ${due[0].action}` });
    const outcome = await runStep(project, step, step.name);
    if (outcome?.result !== "done") return outcome?.message ?? null;
  }
}

async function droppedSince({ store }: Project, since: string): Promise<ModelScreening["excluded_samples"]> {
  const dropped = await store.db
    .selectFrom("model_verdicts")
    .innerJoin("signals", "signals.signal_id", "model_verdicts.signal_id")
    .select(["signals.signal_id", "title", "verbatim_excerpt"])
    .where((where) => where.and({ question: "screen", relevance: "irrelevant", labelled_by: "model" }))
    .where("at", ">=", since)
    .limit(SAMPLES)
    .execute();
  return dropped.map(({ signal_id, title, verbatim_excerpt }) => ({
    signal_id,
    text: oneLine(`${title} ${verbatim_excerpt}`, 120),
  }));
}
