import { z } from "zod";
import { HearsayError } from "../../core/errors.ts";
import type { Paused } from "../../core/records/pause.ts";
import { clearanceOf, permits } from "../../core/roles.ts";
import type { Need } from "../../core/wording/needs.ts";
import type { DailySpend, Spender } from "../../domain/budget.ts";
import { readAllSpend } from "../../domain/budget.ts";
import type { Project } from "../../domain/project.ts";
import { readAgenda } from "../../engine/agenda.ts";
import { STEPS } from "../../engine/steps.ts";
import { listPendingBaselines } from "../../stages/cases/pending-baselines.ts";
import { listPauses } from "../../store/pauses.ts";
import type { StepFailure } from "../../store/schema.ts";
import { countProblems } from "../engine/status.ts";
import { projectOperation } from "../operation.ts";
import { readNeeds } from "./needs.ts";
import { countMilestones, type Milestones, readTimelines, type TimeToFix, timeToFix } from "./progress.ts";
import { readSources, type SourceCoverage, tallySignals } from "./sources.ts";

export interface Overview {
  paused: Paused[];
  needs: Need[];
  /** Steps that broke, for a caller who may retry them. One with no `retry_at` is parked. */
  failed_steps: StepFailure[];
  funnel: Milestones & Record<"signals" | "reports" | "problems" | "replies", number>;
  time_to_fix: TimeToFix;
  spend: Record<Spender, DailySpend>;
  sources: SourceCoverage[];
}

/** A faulty case file is reported by `baseline list`, and must not take the whole overview with it. */
async function countBaselines({ root }: Project): Promise<number> {
  try {
    return (await listPendingBaselines(root)).length;
  } catch (error) {
    if (error instanceof HearsayError) return 0;
    throw error;
  }
}

export const overviewOperations = {
  overview: projectOperation({
    permission: "read",
    remote: { reads: true },
    input: z.strictObject({}),
    async run(_, project, actor): Promise<Overview> {
      const { db } = project.store;
      const agenda = await readAgenda(project, STEPS);
      const failures = [...agenda.parked, ...agenda.retrying];
      const tallies = await tallySignals(db);
      const { all: problems, undecided } = await countProblems(db);
      const timelines = await readTimelines(db);
      return {
        paused: await listPauses(db),
        needs: await readNeeds(db, actor, agenda, { decide: undecided, baseline: await countBaselines(project) }),
        failed_steps: permits(actor, "check") && clearanceOf(actor) === "private" ? failures : [],
        funnel: {
          signals: tallies.reduce((sum, { signals }) => sum + signals, 0),
          reports: tallies.reduce((sum, { reports }) => sum + reports, 0),
          problems,
          ...countMilestones(timelines),
          replies: timelines.reduce((sum, { replies }) => sum + replies, 0),
        },
        time_to_fix: timeToFix(timelines),
        spend: await readAllSpend(project),
        sources: await readSources(project, tallies, failures),
      };
    },
  }),
};
