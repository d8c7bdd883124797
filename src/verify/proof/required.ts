import { execute, notRun } from "../execute.ts";
import { treeAt } from "./detect.ts";
import { findSuiteConfigs } from "./discover.ts";
import type { JudgementBuilder } from "./judgement-builder.ts";
import { because, reasonIfUnfinished } from "./reasons.ts";
import { createSetUpCheckout } from "./setup.ts";
import type { SuiteCheckout } from "./suite-checkout.ts";

const NAME = "required check";

/** Runs every required check at the root, in `used` if that will do, or records why they were not run. */
export async function runRequired(
  builder: JudgementBuilder,
  revision: string,
  used: SuiteCheckout | undefined,
): Promise<void> {
  const { context, checks } = builder;
  const pending = context.policy.checks.required.map((command) => ({ name: NAME, command, revision }));
  if (pending.length === 0) return;
  // In a monorepo, a suite's checkout has only that suite's set-up, which may not be enough.
  const configs = await findSuiteConfigs(await treeAt(context.bench.git, revision), context.policy.checks);
  const checkout = configs.some(({ name }) => name) ? undefined : used;
  const prepare = (): Promise<string> => checkout?.prepare() ?? createSetUpCheckout(builder, revision);
  const dir = builder.unwaivedReason ? undefined : await builder.tryStep(prepare);
  if (dir === undefined) {
    const why = `an earlier step stopped at ${builder.unwaivedReason?.code ?? "a failed set-up"}`;
    checks.push(...pending.map((subject) => notRun(subject, why)));
    return;
  }
  for (const subject of pending) {
    const { check } = await execute(context, { ...subject, dir });
    checks.push(check);
    if (check.result !== "pass") builder.addReason(reasonIfUnfinished(check) ?? because.requiredFailed(check));
  }
}
