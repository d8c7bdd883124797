import { spawn } from "node:child_process";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "../core/errors.ts";
import { CappedText } from "./capped-text.ts";

const LOG_LIMIT = 64 * 1024;
const STDOUT_LIMIT = 32 * 1024 * 1024;
const PIPE_DRAIN_MS = 1000;

// Descriptor 3 is a pipe that only Hearsay holds open. When it closes, even through `kill -9`, the watchdog kills
// the whole process group.
const WATCHDOG = '( (read -r _ <&3; kill -KILL 0) </dev/null >/dev/null 2>&1 & ); exec "$@" 3<&-';

export interface ProcessRequest {
  argv: readonly string[];
  cwd: string;
  env: NodeJS.ProcessEnv;
  input?: string | Uint8Array;
  timeoutMs?: number;
  /** Aborting kills the process and its children, and throws the abort's reason. */
  signal?: AbortSignal;
}

export interface ProcessResult {
  ending: "exited" | "crashed" | "timed_out" | "not_started";
  exitCode: number | null;
  stdout: string;
  /** Both streams as they came, capped in size. Secrets are not yet removed. */
  log: string;
  durationMs: number;
}

/** The argv that runs a command line written by the operator. Nobody else's text may be part of it. */
export function shell(commandLine: string): string[] {
  return ["/bin/sh", "-c", commandLine];
}

export function shellQuote(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}

/** Runs a program in a process group of its own, of which nothing is left when this returns. */
export async function runProcess({ argv, cwd, env, input, timeoutMs, signal }: ProcessRequest): Promise<ProcessResult> {
  signal?.throwIfAborted();
  const started = performance.now();
  const child = spawn("/bin/sh", ["-c", WATCHDOG, "sh", ...argv], {
    cwd,
    env,
    detached: true,
    stdio: ["pipe", "pipe", "pipe", "pipe"],
  });
  const stdout = new CappedText(STDOUT_LIMIT);
  const log = new CappedText(LOG_LIMIT);
  child.stdout.setEncoding("utf8").on("data", (text: string) => {
    stdout.append(text);
    log.append(text);
  });
  child.stderr.setEncoding("utf8").on("data", (text: string) => log.append(text));
  // A program is free to exit without reading its input.
  child.stdin.on("error", () => {}).end(input);

  let timedOut = false;
  const kill = (): void => killGroup(child.pid);
  const expire = (): void => {
    timedOut = true;
    kill();
  };
  const timer = timeoutMs === undefined ? undefined : setTimeout(expire, timeoutMs);
  signal?.addEventListener("abort", kill);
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
    // A process that left the group could hold the pipes open for ever.
    await Promise.race([closed, sleep(PIPE_DRAIN_MS, undefined, { ref: false })]);
    for (const stream of child.stdio) stream?.destroy();
  }
  signal?.throwIfAborted();
  if (timedOut) return result("timed_out");
  return result(child.exitCode === null ? "crashed" : "exited");
}

function killGroup(pid: number | undefined): void {
  if (pid === undefined) return;
  try {
    process.kill(-pid, "SIGKILL");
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
