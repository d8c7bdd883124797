import { join } from "node:path";
import type { ProcessResult } from "../core/ports/program.ts";
import type { Check } from "../core/records/evidence.ts";
import { milliseconds } from "../core/time/duration.ts";
import { describeEnding, shell } from "../system/process.ts";
import { redact } from "../system/redaction/index.ts";
import type { ProofContext } from "./context.ts";
import { checkoutEnvironment } from "./tools-folder.ts";

/** The shell's codes for a program that cannot be found or started. */
const CANNOT_START = [126, 127];

export type CheckSubject = Pick<Check, "name" | "command" | "revision" | "cwd">;

export interface Execution extends CheckSubject {
  /** The checkout, which is all that it may write to, besides `scratch`. */
  dir: string;
  scratch?: string;
  /** Only a set-up gets the network. */
  profile?: "setup" | "checks";
  /** A time limit that applies if it is shorter than `checks.timeout`. */
  timeoutMs?: number;
  /** What to run, if a runner has added to the project's command. The check still records the project's. */
  prepared?: { command: string; env: NodeJS.ProcessEnv };
}

/** Runs one of the project's commands. This is the only place where verification starts the project's code. */
export async function execute(
  { bench, policy, sandbox, signal, progress }: ProofContext,
  { dir, scratch, profile = "checks", prepared, timeoutMs = Number.POSITIVE_INFINITY, ...subject }: Execution,
): Promise<{ check: Check; stdout: string }> {
  progress(`Running ${subject.name}`);
  const { command, env } = prepared ?? { command: subject.command, env: checkoutEnvironment(dir) };
  const { timeout } = policy.checks;
  const { home, overlays } = bench.placeOf(dir);
  const ran = await sandbox.run(
    {
      argv: shell(command),
      cwd: join(dir, subject.cwd ?? "."),
      env,
      signal,
      timeoutMs: Math.min(timeoutMs, milliseconds(timeout)),
    },
    { profile, home, overlays, writable: scratch ? [dir, scratch] : [dir], readable: bench.objectDirs },
  );
  const result = toCheckResult(ran);
  const metLimit = ran.ending === "timed_out" && timeoutMs >= milliseconds(timeout);
  const ending = describeEnding(ran) + (metLimit ? ` (checks.timeout is ${timeout})` : "");
  const check: Check = {
    ...notRun(subject, ending, sandbox.name),
    ...(result === "pass" && { reason: null }),
    result,
    exit_code: ran.exitCode,
    duration_ms: ran.durationMs,
    log: await redact(ran.log),
  };
  return { check, stdout: ran.stdout };
}

function toCheckResult({ ending, exitCode }: ProcessResult): Check["result"] {
  if (ending === "timed_out") return "unobserved";
  if (ending === "not_started" || CANNOT_START.includes(exitCode ?? 0)) return "blocked";
  return exitCode === 0 ? "pass" : "fail";
}

export function notRun({ cwd = ".", ...subject }: CheckSubject, reason: string, sandbox = "none"): Check {
  return {
    ...subject,
    ...(cwd !== "." && { cwd }),
    environment: describeEnvironment(sandbox),
    result: "not_run",
    reason,
    exit_code: null,
    duration_ms: 0,
    log: "",
  };
}

export function describeEnvironment(sandbox: string): Check["environment"] {
  return { os: process.platform, arch: process.arch, node: process.version, sandbox };
}
