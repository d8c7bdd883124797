import type { AgentResult } from "../../core/ports/agent.ts";
import type { ProcessResult } from "../../core/ports/program.ts";
import { lastLines, oneLine } from "../../core/text.ts";
import { describeEnding } from "../../system/process.ts";

type WithoutUsage<Result> = Result extends unknown ? Omit<Result, "usage"> : never;
export type AgentFailure = WithoutUsage<Exclude<AgentResult<never>, { stop: "answered" }>>;

/** A program's name in messages, and the hints for when it is not installed or not signed in. */
export interface ProgramHints {
  name: string;
  install: string;
  signIn: string;
}

export const ANY_PROGRAM = {
  name: "The agent",
  install: "Install its program, or correct the agent's `run` in hearsay.yaml.",
};

// The programs pass on their provider's error as text, with no code that all of them share.
const QUOTA_ERROR =
  /quota|usage.limit|rate.limit|hit your \w* ?limit|too many requests|credit balance|out of credits|(status|error|http):? (402|429)\b/i;
const SIGN_IN_ERROR =
  /unauthori[sz]ed|authenticat|api.key|not logged in|(log|sign) ?in again|refresh token|(status|error|http):? 401\b/i;
const NETWORK_ERROR =
  /error sending request|connection (dropped|error|failed|refused)|(unable to|cannot) connect|ECONN|ENOTFOUND|overloaded|(status|error|http):? 5\d\d\b/i;
const UNIT_MS = { d: 86_400_000, h: 3_600_000, m: 60_000, s: 1000 };

/**
 * Tells a spent quota and an outage from a failed attempt, by the program's own error.
 * Never pass it what the model or a tool wrote.
 */
export function classifyError(error: string, { name, signIn }: ProgramHints): AgentFailure {
  const text = oneLine(error, 600);
  const reason = `${name} said: ${text}`;
  if (QUOTA_ERROR.test(text)) return { stop: "quota", reason, resumeAt: parseResetTime(text) };
  if (SIGN_IN_ERROR.test(text)) return { stop: "unavailable", reason, hint: signIn };
  if (NETWORK_ERROR.test(text))
    return {
      stop: "unavailable",
      reason,
      hint: "Check the network, and the agent's base_url and hosts in hearsay.yaml.",
    };
  return { stop: "failed", reason };
}

/** For a program that ended without saying how its turn went. */
export function classifyExit(run: ProcessResult, { name, install }: Omit<ProgramHints, "signIn">): AgentFailure {
  const tail = lastLines(run.log, 10).slice(-2000);
  const isMissing = run.ending === "not_started" || (!run.stdout && (run.exitCode === 126 || run.exitCode === 127));
  if (isMissing)
    return { stop: "unavailable", reason: `${name} could not be started: ${oneLine(tail, 300)}`, hint: install };
  return { stop: "failed", reason: `${name} ${describeEnding(run)}.\n${tail}`.trim() };
}

/** Reads "try again in 2 hours 5 minutes", "try again at 3:05 PM" and "try again at Jan 2nd, 2027 3:05 PM". */
export function parseResetTime(text: string, now = new Date()): string | undefined {
  const [, preposition, when = ""] = text.match(/(?:try again|retry|resets?) (in|after|at) (.{1,60})/i) ?? [];
  if (preposition?.toLowerCase() !== "at") {
    const parts = [...when.matchAll(/(\d{1,6}(?:\.\d+)?) ?(d|h|m(?!s|illi|onth)|s)/g)];
    const wait = parts.reduce(
      (sum, [, amount, unit]) => sum + Number(amount) * UNIT_MS[unit as keyof typeof UNIT_MS],
      0,
    );
    return wait > 0 ? new Date(now.getTime() + wait).toISOString() : undefined;
  }
  const [, day = now.toDateString(), time] = when.match(/^(?:(\w{3} \d\d?\w*, \d{4}) )?(\d\d?:\d\d ?[AP]M)/i) ?? [];
  const instant = time ? Date.parse(`${day.replace(/(\d)[a-z]{2},/, "$1,")} ${time}`) : Number.NaN;
  // The seconds were cut off, so the limit may hold until that minute ends.
  return Number.isNaN(instant) ? undefined : new Date(instant + UNIT_MS.m).toISOString();
}
