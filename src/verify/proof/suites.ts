import { notRun } from "../execute.ts";
import { findSuite, type Suite, treeAt } from "./detect.ts";
import { DeadEnd, type Inquiry } from "./inquiry.ts";
import { checkName, type Plan, plansOf } from "./plans.ts";

/** The planned suite, as the files of `commit` complete it. */
export async function suiteAt({ context }: Inquiry, plan: Plan, commit: string): Promise<Suite> {
  const suite = await findSuite(await treeAt(context.bench.git, commit), plan, context.policy.checks.setup);
  if ("runner" in suite) return suite;
  throw new DeadEnd(suite);
}

/** Lists the suites besides `chosen` among the checks, so that nobody takes them to have passed. */
export function recordPassedOver(inquiry: Inquiry, chosen: readonly Plan[], revision: string, why: string): void {
  for (const plan of plansOf(inquiry.context.policy.checks)) {
    if (chosen.some(({ name }) => name === plan.name)) continue;
    const subject = { name: checkName(plan, "the suite"), command: plan.command ?? "", revision, cwd: plan.cwd };
    inquiry.checks.push(notRun(subject, why));
  }
}
