import { type ChildProcessWithoutNullStreams as Child, spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { PassThrough } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "../core/errors.ts";
import type { ProcessResult, Program } from "../core/ports/program.ts";
import { CappedText } from "./capped-text.ts";
import { withoutDatabase } from "./environment.ts";
import { newId } from "./ids.ts";

const LOG_LIMIT = 64 * 1024;
const STDOUT_LIMIT = 32 * 1024 * 1024;
const PIPE_DRAIN_MS = 1000;

// Descriptor 3 is a pipe that only Hearsay holds open. When it closes, even through `kill -9`, the watchdog kills
// the whole process group.
export const WATCHDOG = '( (read -r _ <&3; kill -KILL 0) </dev/null >/dev/null 2>&1 & ); exec "$@" 3<&-';

/** Every child process inherits this variable, so that one which leaves its process group can be found. */
const JOB_VARIABLE = "HEARSAY_JOB";

const MAX_SWEEPS = 10;

export type OutputListener = (text: string, stream: "stdout" | "stderr") => void;

export interface ProcessRequest extends Program {
  cwd: string;
  timeoutMs?: number;
  /** Aborting kills the process and its children, and throws the abort's reason. */
  signal?: AbortSignal;
  /** Called with each piece of output as it arrives, before any secret is removed. */
  onOutput?: OutputListener;
}

/** The argv that runs a command line in a shell. Pass only the operator's text, never a report's or a model's. */
export function shell(commandLine: string): string[] {
  return ["/bin/sh", "-c", commandLine];
}

export function shellQuote(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}

/** Runs a program in its own process group. Every process that it started is killed before this returns. */
export async function runProcess(request: ProcessRequest): Promise<ProcessResult> {
  const { argv, cwd, env, timeoutMs, signal, onOutput } = request;
  signal?.throwIfAborted();
  const job = newId("job");
  const started = performance.now();
  const child = spawnGroup(argv, cwd, { ...withoutDatabase(env), [JOB_VARIABLE]: job });
  const stdout = new CappedText(STDOUT_LIMIT);
  const log = new CappedText(LOG_LIMIT);
  child.stdout.setEncoding("utf8").on("data", (text: string) => {
    stdout.append(text);
    log.append(text);
    onOutput?.(text, "stdout");
  });
  child.stderr.setEncoding("utf8").on("data", (text: string) => {
    log.append(text);
    onOutput?.(text, "stderr");
  });

  let timedOut = false;
  const kill = (): void => killGroup(child.pid);
  const expire = (): void => {
    timedOut = true;
    kill();
  };
  const timer = timeoutMs === undefined ? undefined : setTimeout(expire, timeoutMs);
  signal?.addEventListener("abort", kill);
  const inputDone = feedInput(child, request, kill);
  const closed = new Promise((resolve) => child.once("close", resolve));
  const result = (ending: ProcessResult["ending"]): ProcessResult => ({
    ending,
    exitCode: ending === "exited" ? child.exitCode : null,
    stdout: stdout.toString(),
    log: log.toString(),
    durationMs: Math.round(performance.now() - started),
  });

  try {
    await once(child, "exit");
  } catch (error) {
    log.append(messageOf(error));
    return result("not_started");
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener("abort", kill);
    kill();
    killEscapedProcesses(job);
    // A process that escaped the kill could hold the pipes open for ever, so the wait is limited to a second.
    await Promise.race([closed, sleep(PIPE_DRAIN_MS, undefined, { ref: false })]);
    for (const stream of child.stdio) stream?.destroy();
  }
  const fault = await inputDone;
  signal?.throwIfAborted();
  if (fault) throw fault.error;
  if (timedOut) return result("timed_out");
  return result(child.exitCode === null ? "crashed" : "exited");
}

/** Gives the program its input. It never rejects, because nobody awaits it until the program has ended. */
async function feedInput(
  { stdin, stdout }: Child,
  { input, converse }: Program,
  stop: () => void,
): Promise<{ error: unknown } | undefined> {
  // A program is free to exit without reading its input.
  stdin.on("error", () => {});
  if (!converse) return void stdin.end(input);
  const received = stdout.pipe(new PassThrough({ encoding: "utf8" }));
  stdout.once("close", () => received.end());
  return converse({ send: (text) => void stdin.write(text), received })
    .then(
      () => undefined,
      (error: unknown) => ({ error }),
    )
    .finally(stop);
}

/** Starts a program in its own process group, which dies with Hearsay. */
export function spawnGroup(argv: readonly string[], cwd: string, env: NodeJS.ProcessEnv): Child {
  return spawn("/bin/sh", ["-c", WATCHDOG, "sh", ...argv], {
    cwd,
    env,
    detached: true,
    stdio: ["pipe", "pipe", "pipe", "pipe"],
  });
}

export function killGroup(pid: number | undefined, signal: NodeJS.Signals = "SIGKILL"): void {
  if (pid === undefined) return;
  try {
    process.kill(-pid, signal);
  } catch {
    // The group is already gone.
  }
}

/** How a process ended, worded to follow its name: "exited with code 2". */
export function describeEnding({ ending, exitCode }: ProcessResult): string {
  return {
    exited: `exited with code ${exitCode}`,
    crashed: "was killed by a signal",
    timed_out: "ran out of time",
    not_started: "could not be started",
  }[ending];
}

/**
 * Kills the processes that left a job's process group, such as daemons, by finding its variable in /proc. Only a
 * sandbox catches a process that also clears its environment.
 */
function killEscapedProcesses(job: string): void {
  if (process.platform !== "linux") return;
  const mark = `${JOB_VARIABLE}=${job}\0`;
  // The scan is repeated, because a process may fork while the list is being read.
  for (let sweep = 0; sweep < MAX_SWEEPS; sweep++) {
    const killed = readdirSync("/proc").filter((name) => /^\d+$/.test(name) && killIfMarked(Number(name), mark));
    if (killed.length === 0) return;
  }
}

function killIfMarked(pid: number, mark: string): boolean {
  try {
    return readFileSync(`/proc/${pid}/environ`).includes(mark) && process.kill(pid, "SIGKILL");
  } catch {
    // It has exited, or is another user's.
    return false;
  }
}
