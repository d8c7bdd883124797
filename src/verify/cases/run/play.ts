import type { Case } from "../../../core/cases/case.ts";
import type { Trigger } from "../../../core/cases/exercise.ts";
import { isJsonPath, valueAt } from "../../../core/cases/json-path.ts";
import { messageOf } from "../../../core/errors.ts";
import { milliseconds } from "../../../core/time/milliseconds.ts";
import { type Verdict, weakest } from "../../../core/verdicts.ts";
import { visit } from "../browser/visit.ts";
import { triggerCommand } from "./background.ts";
import { sendRequest } from "./http.ts";
import { couldNotRun, judge, unassertedFailure, unseen } from "./judge.ts";
import { documentOf, type Evidence, type Finding, type Job, MOST_RAW_TEXT, type Outcome, type Scene } from "./scene.ts";
import { startService } from "./services.ts";
import { copyFixture, environmentOf } from "./surroundings.ts";
import { HANDLE } from "./variables.ts";

const LONGEST_HANDLE = 4096;

/** Runs a case from its fixtures to its last probe, and stops all that it started. */
export async function play(job: Job): Promise<Outcome> {
  const lines: string[] = [];
  const cleanUps: Array<() => Promise<void>> = [];
  const outcome = await environmentOf(job)
    .then((env) => exercise({ ...job, env, log: (text) => lines.push(text), defer: (step) => cleanUps.unshift(step) }))
    .catch((error: unknown) => notRun(job.definition, messageOf(error)));
  for (const cleanUp of cleanUps) await cleanUp().catch((error: unknown) => lines.push(messageOf(error)));
  return { ...outcome, log: lines.join("\n") };
}

export function notRun({ expects }: Case, reason: string): Omit<Outcome, "log"> {
  const expectations = expects.map((expectation) => unseen(expectation, "blocked", "not probed"));
  return { verdict: "blocked", reason, handle: null, expectations };
}

async function exercise(scene: Scene): Promise<Omit<Outcome, "log">> {
  const { fixtures = [], services = [], trigger, expects } = scene.definition;
  for (const fixture of fixtures) await copyFixture(scene, fixture);
  for (const service of services) await startService(scene, service);

  const fired = await fire(scene, trigger, trigger.timeout ? milliseconds(trigger.timeout) : scene.timeoutMs).catch(
    (error: unknown) => {
      throw new Error(`the trigger did not finish: ${messageOf(error)}`);
    },
  );
  if (fired.status) scene.log(`[trigger]\nstatus ${fired.status}\n${fired.text.slice(0, MOST_RAW_TEXT)}`);
  const ofTrigger = expects.flatMap(({ probe, assert }) => (probe.trigger ? [assert] : []));
  if (couldNotRun(fired, ofTrigger))
    throw new Error(`the trigger's program is missing or cannot be run (exit code ${fired.exitCode})`);

  // After a trigger that failed, the probes can still show a wrong result, but nothing makes the case pass.
  const failure = unassertedFailure(fired, ofTrigger, 400);
  const handle = trigger.handle ? findHandle(trigger.handle, fired) : undefined;
  const lacksHandle = trigger.handle !== undefined && handle === undefined;
  const handled = { ...scene, env: { ...scene.env, [HANDLE]: handle } };
  const expectations: Finding[] = [];
  for (const expectation of expects) {
    if (lacksHandle && !expectation.probe.trigger) expectations.push(unseen(expectation, "unobserved", "not probed"));
    else expectations.push(await judge(handled, expectation, fired, !failure));
  }

  const results: Array<{ verdict: Verdict; reason: string | null }> = [];
  if (failure) results.push({ verdict: "blocked", reason: `the trigger ${failure}` });
  if (lacksHandle) results.push({ verdict: "unobserved", reason: `the trigger gave no handle for ${trigger.handle}` });
  results.push(
    ...expectations.map(({ target, verdict, reason }) => ({ verdict, reason: reason && `${target}: ${reason}` })),
  );
  const verdict = weakest(results.map((result) => result.verdict));
  const reason = results.find((result) => result.verdict === verdict)?.reason ?? null;
  return { verdict, reason, handle: handle ?? null, expectations };
}

function findHandle(rule: string, fired: Evidence): string | undefined {
  const firstGroup = (match: RegExpExecArray | null): unknown => match?.[match.length > 1 ? 1 : 0];
  const value = isJsonPath(rule)
    ? valueAt(documentOf(fired), rule)
    : firstGroup(new RegExp(rule, "m").exec(fired.text));
  // A longer number has lost digits, and would name something else.
  const isExactNumber = typeof value === "number" && Math.abs(value) <= Number.MAX_SAFE_INTEGER;
  const handle = typeof value === "string" || isExactNumber ? String(value).trim() : "";
  return handle && handle.length <= LONGEST_HANDLE && !handle.includes("\0") ? handle : undefined;
}

/** Sets the case off. Throwing means that it could not run. */
async function fire(scene: Scene, trigger: Trigger, timeoutMs: number): Promise<Evidence> {
  if (trigger.run) return triggerCommand(scene, trigger.run, timeoutMs);
  if (trigger.http) return sendRequest(scene, trigger.http, timeoutMs);
  if (trigger.browser) return visit(scene, trigger.browser, timeoutMs);
  throw new Error("it is of no known kind");
}
