import { notRun } from "../execute.ts";
import { findSuite, type Suite, treeAt } from "./detect.ts";
import { CannotContinue, type JudgementBuilder } from "./judgement-builder.ts";
import { checkName, listSuiteConfigs, type SuiteConfig } from "./suite-config.ts";

/** Like `findSuite` for the files of `commit`, but throws `CannotContinue` in place of returning a reason. */
export async function requireSuite({ context }: JudgementBuilder, config: SuiteConfig, commit: string): Promise<Suite> {
  const suite = await findSuite(await treeAt(context.bench.git, commit), config, context.policy.checks.setup);
  if ("runner" in suite) return suite;
  throw new CannotContinue(suite);
}

/** Records a `not_run` check for each suite that was not chosen, so that nobody takes it to have passed. */
export function recordSkippedSuites(
  builder: JudgementBuilder,
  chosen: readonly SuiteConfig[],
  revision: string,
  why: string,
): void {
  for (const config of listSuiteConfigs(builder.context.policy.checks)) {
    if (chosen.some(({ name }) => name === config.name)) continue;
    const subject = { name: checkName(config, "the suite"), command: config.command ?? "", revision, cwd: config.cwd };
    builder.checks.push(notRun(subject, why));
  }
}
