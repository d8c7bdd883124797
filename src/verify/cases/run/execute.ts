import { createHash } from "node:crypto";
import { once } from "node:events";
import { cp, readFile } from "node:fs/promises";
import { type AddressInfo, createServer } from "node:net";
import { basename, join } from "node:path";
import type { Case } from "../../../core/cases/case.ts";
import type { Fixture, Trigger } from "../../../core/cases/exercise.ts";
import { isJsonPath, valueAt } from "../../../core/cases/json-path.ts";
import { codeOf, messageOf } from "../../../core/errors.ts";
import { milliseconds } from "../../../core/time/milliseconds.ts";
import { type Verdict, weakest } from "../../../core/verdicts.ts";
import { withoutDatabase } from "../../../system/environment.ts";
import { visit } from "../browser/visit.ts";
import { triggerCommand } from "./commands.ts";
import { couldNotRun, describeUnassertedFailure, judgeExpectation, withoutEvidence } from "./expectation.ts";
import { sendRequest } from "./http.ts";
import {
  type CaseJob,
  type Evidence,
  evidenceAsJson,
  MAX_RAW_TEXT_LENGTH,
  type RawObservation,
  type RawOutcome,
  type RunningCase,
} from "./running-case.ts";
import { startService } from "./services.ts";
import { expandVariables, HANDLE } from "./variables.ts";

const MAX_HANDLE_LENGTH = 4096;

/** Runs a case from its fixtures to its last probe, and stops all that it started. */
export async function executeCase(job: CaseJob): Promise<RawOutcome> {
  const lines: string[] = [];
  const cleanUps: Array<() => Promise<void>> = [];
  const outcome = await buildCaseEnvironment(job)
    .then((env) => runSteps({ ...job, env, log: (text) => lines.push(text), defer: (step) => cleanUps.unshift(step) }))
    .catch((error: unknown) => blockedOutcome(job.definition, messageOf(error)));
  for (const cleanUp of cleanUps) await cleanUp().catch((error: unknown) => lines.push(messageOf(error)));
  return { ...outcome, log: lines.join("\n") };
}

export function blockedOutcome({ expects }: Case, reason: string): Omit<RawOutcome, "log"> {
  const expectations = expects.map((expectation) => withoutEvidence(expectation, "blocked", "not probed"));
  return { verdict: "blocked", reason, handle: null, expectations };
}

async function runSteps(running: RunningCase): Promise<Omit<RawOutcome, "log">> {
  const { fixtures = [], services = [], trigger, expects } = running.definition;
  for (const fixture of fixtures) await copyFixture(running, fixture);
  for (const service of services) await startService(running, service);

  const triggerEvidence = await runTrigger(
    running,
    trigger,
    trigger.timeout ? milliseconds(trigger.timeout) : running.timeoutMs,
  ).catch((error: unknown) => {
    throw new Error(`the trigger did not finish: ${messageOf(error)}`);
  });
  if (triggerEvidence.status)
    running.log(`[trigger]\nstatus ${triggerEvidence.status}\n${triggerEvidence.text.slice(0, MAX_RAW_TEXT_LENGTH)}`);
  const triggerAssertions = expects.flatMap(({ probe, assert }) => (probe.trigger ? [assert] : []));
  if (couldNotRun(triggerEvidence, triggerAssertions))
    throw new Error(`the trigger's program is missing or cannot be run (exit code ${triggerEvidence.exitCode})`);

  // After a trigger that failed, the probes can still show a wrong result, but nothing makes the case pass.
  const failure = describeUnassertedFailure(triggerEvidence, triggerAssertions, 400);
  const handle = trigger.handle ? findHandle(trigger.handle, triggerEvidence) : undefined;
  const lacksHandle = trigger.handle !== undefined && handle === undefined;
  const withHandle = { ...running, env: { ...running.env, [HANDLE]: handle } };
  const expectations: RawObservation[] = [];
  for (const expectation of expects) {
    if (lacksHandle && !expectation.probe.trigger)
      expectations.push(withoutEvidence(expectation, "unobserved", "not probed"));
    else expectations.push(await judgeExpectation(withHandle, expectation, triggerEvidence, !failure));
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

function findHandle(rule: string, triggerEvidence: Evidence): string | undefined {
  const firstGroup = (match: RegExpExecArray | null): unknown => match?.[match.length > 1 ? 1 : 0];
  const value = isJsonPath(rule)
    ? valueAt(evidenceAsJson(triggerEvidence), rule)
    : firstGroup(new RegExp(rule, "m").exec(triggerEvidence.text));
  // A number beyond 2^53 has lost digits in parsing, and would name a different record.
  const isExactNumber = typeof value === "number" && Math.abs(value) <= Number.MAX_SAFE_INTEGER;
  const handle = typeof value === "string" || isExactNumber ? String(value).trim() : "";
  return handle && handle.length <= MAX_HANDLE_LENGTH && !handle.includes("\0") ? handle : undefined;
}

/** Runs the case's trigger. It throws when the trigger could not run. */
async function runTrigger(running: RunningCase, trigger: Trigger, timeoutMs: number): Promise<Evidence> {
  if (trigger.run) return triggerCommand(running, trigger.run, timeoutMs);
  if (trigger.http) return sendRequest(running, trigger.http, timeoutMs);
  if (trigger.browser) return visit(running, trigger.browser, timeoutMs);
  throw new Error("it is of no known kind");
}

/** The variables that services, the trigger and the probes all get. */
async function buildCaseEnvironment({ definition, tmp }: CaseJob): Promise<NodeJS.ProcessEnv> {
  const { timezone = "UTC", locale = "C", ports = [], env: own = {} } = definition;
  const LANG = locale.includes(".") || locale === "POSIX" ? locale : `${locale.replace("-", "_")}.UTF-8`;
  const env: NodeJS.ProcessEnv = {
    ...withoutDatabase(),
    TZ: timezone,
    LANG,
    LC_ALL: LANG,
    LANGUAGE: undefined,
    HEARSAY_TMP: tmp,
    ...(await freePorts(["HEARSAY_PORT", ...ports])),
  };
  for (const [name, value] of Object.entries(own)) env[name] = expandVariables({ env }, value);
  return env;
}

/** Finds a free port for each name. All are held open together, so that no two names get the same port. */
async function freePorts(names: readonly string[]): Promise<NodeJS.ProcessEnv> {
  const held = names.map((name) => ({ name, server: createServer().listen(0, "127.0.0.1") }));
  await Promise.all(held.map(({ server }) => once(server, "listening")));
  const ports = held.map(({ name, server }) => [name, String((server.address() as AddressInfo).port)]);
  await Promise.all(held.map(({ server }) => once(server.close(), "close")));
  return Object.fromEntries(ports);
}

async function copyFixture({ root, tmp }: CaseJob, { path, as = basename(path), sha256 }: Fixture): Promise<void> {
  const unusable = (error: unknown): never => {
    const known: Record<string, string> = { ENOENT: "it does not exist", EISDIR: "only a file can have a sha256" };
    throw new Error(`the fixture ${path} cannot be used: ${known[codeOf(error) ?? ""] ?? messageOf(error)}`);
  };
  await cp(join(root, path), join(tmp, as), { recursive: true, dereference: true }).catch(unusable);
  if (!sha256) return;
  const found = createHash("sha256")
    .update(await readFile(join(tmp, as)).catch(unusable))
    .digest("hex");
  if (found !== sha256) throw new Error(`the fixture ${path} has changed: its sha256 is now ${found}`);
}
