import { execute, notRun } from "../execute.ts";
import type { Inquiry } from "./inquiry.ts";
import { because, obstacleIn } from "./reasons.ts";

const NAME = "required check";

/** Runs every required check in the folder that `prepare` gives, or records why they were not run. */
export async function runRequired(inquiry: Inquiry, revision: string, prepare: () => Promise<string>): Promise<void> {
  const { context, checks } = inquiry;
  const pending = context.policy.checks.required.map((command) => ({ name: NAME, command, revision }));
  if (pending.length === 0) return;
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
