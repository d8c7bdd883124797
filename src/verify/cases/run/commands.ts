import { once } from "node:events";
import { setImmediate as nextTurn, setTimeout as sleep } from "node:timers/promises";
import { lastLines } from "../../../core/text.ts";
import { CappedText } from "../../../system/capped-text.ts";
import { describeEnding, killGroup, runProcess, shell, spawnGroup } from "../../../system/process.ts";
import { Timeout, withTimeout } from "./poll.ts";
import { type Evidence, MAX_EVIDENCE_BYTES, type RunningCase } from "./running-case.ts";

const OUTPUT_LIMIT = 64 * 1024;
const DRAIN_MS = 50;
const GRACE_MS = 2000;

export interface StartedCommand {
  /** The exit code, or null after a signal. It does not wait for processes left in the background. */
  ended: Promise<number | null>;
  stdout: CappedText;
  /** Standard output and standard error, in the order in which they arrived. */
  output: CappedText;
}

/** Starts a command whose processes, those in the background too, live until the case is over. */
export function startCommand(running: RunningCase, name: string, commandLine: string): StartedCommand {
  const child = spawnGroup(shell(commandLine), running.root, running.env);
  child.stdin.on("error", () => {}).end();
  const stdout = new CappedText(MAX_EVIDENCE_BYTES);
  const output = new CappedText(OUTPUT_LIMIT);
  child.stdout.setEncoding("utf8").on("data", (text: string) => stdout.append(text));
  const streams = [child.stdout, child.stderr.setEncoding("utf8")];
  for (const stream of streams) stream.on("data", (text: string) => output.append(text));
  const outputClosed = Promise.allSettled(streams.map((stream) => once(stream, "close")));

  running.defer(async () => {
    killGroup(child.pid, "SIGTERM");
    await Promise.race([outputClosed, sleep(GRACE_MS)]);
    killGroup(child.pid);
    if (output.toString().trim()) running.log(`[${name}]\n${output.toString().trimEnd()}`);
  });
  const ended = once(child, "exit").then(async () => {
    // What it wrote is in the pipes by now, and one more turn of the event loop reads it.
    await Promise.race([outputClosed, sleep(DRAIN_MS).then(() => nextTurn())]);
    return child.exitCode;
  });
  return { ended: ended.catch(() => null), stdout, output };
}

export async function probeCommand(
  { root, env }: RunningCase,
  commandLine: string,
  timeoutMs: number,
): Promise<Evidence> {
  const result = await runProcess({ argv: shell(commandLine), cwd: root, env, timeoutMs });
  if (result.ending === "timed_out") throw new Timeout("it ran out of time");
  if (result.exitCode === null) throw new Error(`it ${describeEnding(result)}`);
  return { ...commandEvidence(result.stdout, result.exitCode), lastLine: lastLines(result.log, 1) };
}

export async function triggerCommand(running: RunningCase, commandLine: string, timeoutMs: number): Promise<Evidence> {
  const { ended, stdout } = startCommand(running, "trigger", commandLine);
  const exitCode = await withTimeout(timeoutMs, ended);
  if (exitCode === null) throw new Error("it was killed by a signal");
  return commandEvidence(stdout.toString(), exitCode);
}

function commandEvidence(text: string, exitCode: number): Evidence {
  if (text.length >= MAX_EVIDENCE_BYTES) throw new Error("its output is larger than the limit of 16 MB");
  return { text, exitCode };
}
