import type { Assertion, Expectation, Probe } from "../../../core/cases/expectation.ts";
import { messageOf } from "../../../core/errors.ts";
import { milliseconds } from "../../../core/time/milliseconds.ts";
import { type Verdict, weakest } from "../../../core/verdicts.ts";
import { probePage } from "../browser/page.ts";
import { checkAll, describe } from "./assertions/index.ts";
import { probeCommand } from "./background.ts";
import { sendRequest } from "./http.ts";
import { poll } from "./poll.ts";
import { probeFile } from "./probes/file.ts";
import { probeSql } from "./probes/sql.ts";
import { type Evidence, type Finding, MOST_RAW_TEXT, type Scene, textOf } from "./scene.ts";

const EVERY = "100ms";
const BACKOFF = 1.5;

export function unseen({ target, assert }: Expectation, verdict: Verdict, reason: string | null): Finding {
  return { target, verdict, reason, expected: describe(assert), observed: null, polls: 0, attachments: [] };
}

/** The shell's codes for a program that is missing or cannot be run. They say nothing about the product. */
export function couldNotRun({ exitCode }: Evidence, assertions: readonly Assertion[]): boolean {
  return (exitCode === 126 || exitCode === 127) && !assertions.some(({ exit_code }) => exit_code === exitCode);
}

/** A bad ending that none of the assertions is about, worded to follow a name: "exited with code 2". */
export function unassertedFailure(
  evidence: Evidence,
  assertions: readonly Assertion[],
  firstBadStatus: number,
): string | undefined {
  const { exitCode, status = 0, lastWords } = evidence;
  const isAsserted = (key: keyof Assertion): boolean => assertions.some((assertion) => assertion[key] !== undefined);
  if (exitCode && (!isAsserted("exit_code") || couldNotRun(evidence, assertions)))
    return `exited with code ${exitCode}${lastWords ? `: ${lastWords}` : ""}`;
  return status >= firstBadStatus && !isAsserted("status") ? `answered with status ${status}` : undefined;
}

/** Probes one target, until it settles if there is a wait, and judges what is there. Without `patience` it looks once. */
export async function judge(
  scene: Scene,
  expectation: Expectation,
  fired: Evidence,
  patience: boolean,
): Promise<Finding> {
  const { probe, wait, assert } = expectation;
  const timeoutMs = probe.timeout ? milliseconds(probe.timeout) : undefined;
  const seen: { polls: number; evidence?: Evidence; missing?: string } = { polls: 0 };
  const look = async (remainingMs: number): Promise<boolean> => {
    seen.polls++;
    try {
      const evidence = await observe(scene, probe, fired, Math.min(timeoutMs ?? remainingMs, remainingMs));
      const failure = !probe.trigger && unassertedFailure(evidence, wait ? [assert, wait.until] : [assert], 300);
      if (failure) throw new Error(`the probe ${failure}`);
      seen.evidence = evidence;
      return !wait || (await checkAll(scene, wait.until, evidence)).every(({ verdict }) => verdict === "pass");
    } catch (error) {
      // The deadline often cuts the last look short, and an earlier one says more.
      if (!seen.missing || !messageOf(error).endsWith("out of time")) seen.missing = messageOf(error);
      return false;
    }
  };
  const deadlineMs = wait ? milliseconds(wait.deadline) : (timeoutMs ?? scene.timeoutMs);
  const isSettled = await (wait && patience
    ? poll({ deadlineMs, everyMs: milliseconds(wait.every ?? EVERY), backoff: wait.backoff ?? BACKOFF }, look)
    : look(deadlineMs));

  const { evidence, polls, missing } = seen;
  const finding = { ...unseen(expectation, "unobserved", null), polls, ...(evidence && shown(evidence)) };
  if (!isSettled || !evidence) {
    const why = evidence ? `last saw ${finding.observed || "nothing"}` : `no evidence: ${missing}`;
    return { ...finding, reason: wait && patience ? `not settled within ${wait.deadline}; ${why}` : why };
  }
  try {
    const checks = await checkAll(scene, assert, evidence);
    const verdict = weakest(checks.map((check) => check.verdict));
    return {
      ...finding,
      verdict,
      reason: checks.find((check) => check.verdict === verdict)?.reason?.slice(0, MOST_RAW_TEXT) ?? null,
      baseline: checks.find(({ baseline }) => baseline)?.baseline,
      attachments: checks.flatMap(({ attachments = [] }) => attachments),
    };
  } catch (error) {
    return { ...finding, verdict: "blocked", reason: `the assertion cannot be checked: ${messageOf(error)}` };
  }
}

function shown({ text, json }: Evidence): Pick<Finding, "observed" | "fields"> {
  return {
    observed: text.trim().slice(0, MOST_RAW_TEXT),
    fields: json === undefined ? undefined : textOf(json).slice(0, MOST_RAW_TEXT),
  };
}

/** Looks once. Throwing means that there is no evidence, and says why. */
async function observe(scene: Scene, probe: Probe, fired: Evidence, timeoutMs: number): Promise<Evidence> {
  if (probe.trigger) return fired;
  if (probe.run) return probeCommand(scene, probe.run, timeoutMs);
  if (probe.file) return probeFile(scene, probe.file);
  if (probe.http) return sendRequest(scene, probe.http, timeoutMs);
  if (probe.sql) return probeSql(scene, probe.sql, timeoutMs);
  if (probe.page) return probePage(fired, probe.page, timeoutMs);
  throw new Error("the probe is of no known kind");
}
