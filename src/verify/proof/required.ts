import { execute, notRun } from "../execute.ts";
import type { Inquiry } from "./inquiry.ts";
import { because, obstacleIn } from "./reasons.ts";
import type { Rig } from "./rig.ts";
import { freshFolder } from "./setup.ts";

const NAME = "required check";

/** Runs every required check at the root, or records why they were not run. `used` has a checkout to spare. */
export async function runRequired(inquiry: Inquiry, revision: string, used: Rig | undefined): Promise<void> {
  const { context, checks } = inquiry;
  const pending = context.policy.checks.required.map((command) => ({ name: NAME, command, revision }));
  if (pending.length === 0) return;
  // A suite's rig has only that suite's set-up.
  const rig = context.policy.checks.suites ? undefined : used;
  const prepare = (): Promise<string> => rig?.ready() ?? freshFolder(inquiry, revision);
  const dir = inquiry.obstacle ? undefined : await inquiry.attempt(prepare);
  if (dir === undefined) {
    const why = `an earlier step stopped at ${inquiry.obstacle?.code ?? "a failed set-up"}`;
    checks.push(...pending.map((subject) => notRun(subject, why)));
    return;
  }
  for (const subject of pending) {
    const { check } = await execute(context, { ...subject, dir });
    checks.push(check);
    if (check.result !== "pass") inquiry.object(obstacleIn(check) ?? because.requiredFailed(check));
  }
}
