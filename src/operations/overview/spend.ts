import { spentToday } from "../../domain/models/index.ts";
import type { Project } from "../../domain/project.ts";
import { agentRunsToday, isAttempt, spentOn } from "../../domain/tasks/budget.ts";

/** Today's, in the project's time zone. */
export interface Spend {
  configured: boolean;
  usd: number;
  /** Null: there is no cap. */
  cap_usd: number | null;
  /** Runs or calls whose cost is not known. Each counts in `usd` as what was reserved for it. */
  unknown: number;
  /** Attempts by agents, or calls to models. */
  uses: number;
  cap_uses: number;
}

export async function readSpend(project: Project): Promise<Record<"agents" | "models", Spend>> {
  const { agents, budget, models } = project.config;
  const runs = await agentRunsToday(project, project.store.db);
  const { usd, calls, estimated_calls } = await spentToday(project);
  return {
    agents: {
      configured: Boolean(agents.worker ?? agents.reviewer),
      usd: spentOn(runs),
      cap_usd: budget.daily_usd ?? null,
      unknown: runs.filter(({ cost_usd }) => cost_usd === null).length,
      uses: runs.filter(isAttempt).length,
      cap_uses: budget.daily_attempts,
    },
    models: {
      configured: Boolean(models.screen ?? models.triage ?? models.lessons),
      usd,
      cap_usd: models.daily_usd,
      unknown: estimated_calls,
      uses: calls,
      cap_uses: models.daily_calls,
    },
  };
}
