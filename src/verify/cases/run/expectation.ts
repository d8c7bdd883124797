import type { Assertion, Expectation, Probe } from "../../../core/cases/expectation.ts";
import { messageOf } from "../../../core/errors.ts";
import { milliseconds } from "../../../core/time/milliseconds.ts";
import { type Verdict, weakest } from "../../../core/verdicts.ts";
import { probePage } from "../browser/page.ts";
import { checkAssertion, describeAssertion } from "./assertions/index.ts";
import { probeCommand } from "./commands.ts";
import { sendRequest } from "./http.ts";
import { isTimeout, poll } from "./poll.ts";
import { probeFile } from "./probes/file.ts";
import { probeSql } from "./probes/sql.ts";
import { type Evidence, MAX_RAW_TEXT_LENGTH, type RawObservation, type RunningCase, toText } from "./running-case.ts";

const DEFAULT_INTERVAL = "100ms";
const DEFAULT_BACKOFF = 1.5;

export function withoutEvidence(
  { target, assert }: Expectation,
  verdict: Verdict,
  reason: string | null,
): RawObservation {
  return { target, verdict, reason, expected: describeAssertion(assert), observed: null, polls: 0, attachments: [] };
}

/** Exit codes 126 and 127 mean that the shell could not start the program, which says nothing about the product. */
export function couldNotRun({ exitCode }: Evidence, assertions: readonly Assertion[]): boolean {
  return (exitCode === 126 || exitCode === 127) && !assertions.some(({ exit_code }) => exit_code === exitCode);
}

/** Describes a failing exit code or HTTP status that no assertion checks, such as "exited with code 2". */
export function describeUnassertedFailure(
  evidence: Evidence,
  assertions: readonly Assertion[],
  firstBadStatus: number,
): string | undefined {
  const { exitCode, status = 0, lastLine } = evidence;
  const isAsserted = (key: keyof Assertion): boolean => assertions.some((assertion) => assertion[key] !== undefined);
  if (exitCode && (!isAsserted("exit_code") || couldNotRun(evidence, assertions)))
    return `exited with code ${exitCode}${lastLine ? `: ${lastLine}` : ""}`;
  return status >= firstBadStatus && !isAsserted("status") ? `answered with status ${status}` : undefined;
}

/** Runs the probe and checks the assertion. It polls only if the expectation has a `wait` and `mayWait` is set. */
export async function judgeExpectation(
  running: RunningCase,
  expectation: Expectation,
  triggerEvidence: Evidence,
  mayWait: boolean,
): Promise<RawObservation> {
  const { probe, wait, assert } = expectation;
  const timeoutMs = probe.timeout ? milliseconds(probe.timeout) : undefined;
  const seen: { polls: number; evidence?: Evidence; missing?: string } = { polls: 0 };
  const probeOnce = async (remainingMs: number): Promise<boolean> => {
    seen.polls++;
    try {
      const evidence = await runProbe(running, probe, triggerEvidence, Math.min(timeoutMs ?? remainingMs, remainingMs));
      const failure =
        !probe.trigger && describeUnassertedFailure(evidence, wait ? [assert, wait.until] : [assert], 300);
      if (failure) throw new Error(`the probe ${failure}`);
      seen.evidence = evidence;
      return !wait || (await checkAssertion(running, wait.until, evidence)).every(({ verdict }) => verdict === "pass");
    } catch (error) {
      // The deadline often cuts the last probe short, so an earlier probe's error is kept over "out of time".
      if (!seen.missing || !isTimeout(error)) seen.missing = messageOf(error);
      return false;
    }
  };
  const deadlineMs = wait ? milliseconds(wait.deadline) : (timeoutMs ?? running.timeoutMs);
  const isSettled = await (wait && mayWait
    ? poll(
        { deadlineMs, everyMs: milliseconds(wait.every ?? DEFAULT_INTERVAL), backoff: wait.backoff ?? DEFAULT_BACKOFF },
        probeOnce,
      )
    : probeOnce(deadlineMs));

  const { evidence, polls, missing } = seen;
  const observation = {
    ...withoutEvidence(expectation, "unobserved", null),
    polls,
    ...(evidence && toObservedText(evidence)),
  };
  if (!isSettled || !evidence) {
    const why = evidence ? `last saw ${observation.observed || "nothing"}` : `no evidence: ${missing}`;
    return { ...observation, reason: wait && mayWait ? `not settled within ${wait.deadline}; ${why}` : why };
  }
  try {
    const checks = await checkAssertion(running, assert, evidence);
    const verdict = weakest(checks.map((check) => check.verdict));
    return {
      ...observation,
      verdict,
      reason: checks.find((check) => check.verdict === verdict)?.reason?.slice(0, MAX_RAW_TEXT_LENGTH) ?? null,
      baseline: checks.find(({ baseline }) => baseline)?.baseline,
      attachments: checks.flatMap(({ attachments = [] }) => attachments),
    };
  } catch (error) {
    return { ...observation, verdict: "blocked", reason: `the assertion cannot be checked: ${messageOf(error)}` };
  }
}

function toObservedText({ text, json }: Evidence): Pick<RawObservation, "observed" | "fields"> {
  return {
    observed: text.trim().slice(0, MAX_RAW_TEXT_LENGTH),
    fields: json === undefined ? undefined : toText(json).slice(0, MAX_RAW_TEXT_LENGTH),
  };
}

/** Runs a probe once. It throws, with the reason, when there is no evidence. */
async function runProbe(
  running: RunningCase,
  probe: Probe,
  triggerEvidence: Evidence,
  timeoutMs: number,
): Promise<Evidence> {
  if (probe.trigger) return triggerEvidence;
  if (probe.run) return probeCommand(running, probe.run, timeoutMs);
  if (probe.file) return probeFile(running, probe.file);
  if (probe.http) return sendRequest(running, probe.http, timeoutMs);
  if (probe.sql) return probeSql(running, probe.sql, timeoutMs);
  if (probe.page) return probePage(triggerEvidence, probe.page, timeoutMs);
  throw new Error("the probe is of no known kind");
}
