import { z } from "zod";
import type { Paused } from "../../core/records/pause.ts";
import { type Actor, clearanceOf, permits } from "../../core/roles.ts";
import { NEEDS, type Need, type NeedKind } from "../../core/wording/needs.ts";
import { type DailySpend, readAllSpend, type Spender } from "../../domain/budget.ts";
import type { Project } from "../../domain/project.ts";
import { type Agenda, readAgendaWithPolls } from "../../engine/agenda.ts";
import { unsentNoticeStep } from "../../engine/notices/step.ts";
import { countQueues } from "../../engine/queues.ts";
import { STEPS } from "../../engine/steps.ts";
import { listPauses } from "../../store/pauses.ts";
import type { StepFailure } from "../../store/schema.ts";
import { countProblems } from "../engine/status.ts";
import { readOperation } from "../operation.ts";
import { countMilestones, type Milestones, readTimelines, type TimeToFix, timeToFix } from "./progress.ts";
import { readSources, type SourceCoverage, tallySignals } from "./sources.ts";

const MOST_ITEMS = 5;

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

/** What waits for this caller, the most pressing first. `undecided` is the size of the inbox. */
async function readNeeds(project: Project, actor: Actor, { waiting }: Agenda, undecided: number): Promise<Need[]> {
  const { db } = project.store;
  const tasks = await db.selectFrom("tasks").select(["task_id", "contract"]).where("ended_at", "is", null).execute();
  const goals = new Map(tasks.map(({ task_id, contract }) => [task_id, contract.goal]));
  const counts = { ...(await countQueues(project)), decide: undecided };
  return (Object.keys(NEEDS) as NeedKind[]).flatMap((kind) => {
    const waits = waiting.filter((wait) => wait.kind === kind);
    const count = waits.length + (counts[kind] ?? 0);
    if (count === 0 || !permits(actor, NEEDS[kind].permission)) return [];
    const items = waits.slice(0, MOST_ITEMS).map(({ subject, why, command, operation, input }) => ({
      subject,
      title: goals.get(subject) ?? why,
      why,
      command,
      operation,
      input,
    }));
    return { kind, count, items };
  });
}

export const overviewOperations = {
  overview: readOperation({
    input: z.strictObject({}),
    async run(_, project, actor): Promise<Overview> {
      const { db } = project.store;
      const agenda = await readAgendaWithPolls(project, [...STEPS, unsentNoticeStep]);
      const failures = [...agenda.parked, ...agenda.retrying];
      const tallies = await tallySignals(db);
      const { all: problems, undecided } = await countProblems(db);
      const timelines = await readTimelines(db);
      return {
        paused: await listPauses(db),
        needs: await readNeeds(project, actor, agenda, undecided),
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
