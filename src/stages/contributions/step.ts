import { contributionSubject } from "../../core/records/contribution.ts";
import type { Project } from "../../domain/project.ts";
import type { Due, Leased, Pending, Step, Waiting } from "../../domain/step.ts";
import type { ListedContribution } from "../../store/contributions.ts";
import { getFollowed, listFollowed } from "./followed.ts";

export type ContributionNeed = Omit<Due, "subject"> | Omit<Waiting, "subject"> | undefined;

interface ContributionStep extends Pick<Step, "name" | "role" | "permission"> {
  assess(project: Project, contribution: ListedContribution): ContributionNeed | Promise<ContributionNeed>;
  run(context: Leased, contribution: ListedContribution): Promise<string>;
}

function numberIn(subject: string | undefined): number | undefined {
  return Number(subject?.match(/^pull-(\d{1,9})$/)?.[1]) || undefined;
}

/** A step over the followed pull requests. What one waits for is listed under its first problem. */
export function contributionStep({ assess, run, ...step }: ContributionStep): Step {
  return {
    ...step,
    async survey(project, only) {
      const pending: Pending[] = [];
      for (const contribution of await listFollowed(project, numberIn(only))) {
        const need = await assess(project, contribution);
        const problem = need && !("action" in need) ? contribution.issues[0]?.cluster_id : undefined;
        if (need) pending.push({ subject: problem ?? contributionSubject(contribution), ...need });
      }
      return pending;
    },
    run: async (context, subject) => run(context, await getFollowed(context, numberIn(subject) ?? 0)),
  };
}
