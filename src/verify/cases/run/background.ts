import { spawn } from "node:child_process";
import { once } from "node:events";
import { setImmediate as nextTurn, setTimeout as sleep } from "node:timers/promises";
import { lastLines } from "../../../core/text.ts";
import { CappedText } from "../../../system/capped-text.ts";
import { describeEnding, killGroup, runProcess, shell, WATCHDOG } from "../../../system/process.ts";
import { within } from "./poll.ts";
import { type Evidence, MOST_EVIDENCE_BYTES, type Scene } from "./scene.ts";

const OUTPUT_LIMIT = 64 * 1024;
const DRAIN_MS = 50;
const GRACE_MS = 2000;

export interface Started {
  /** The command's exit code, or null after a signal. What it left in the background does not hold this up. */
  ended: Promise<number | null>;
  stdout: CappedText;
  /** Both streams, as they came. */
  output: CappedText;
}

/** Starts a command whose processes, those in the background too, live until the case is over. */
export function startCommand(scene: Scene, name: string, commandLine: string): Started {
  const child = spawn("/bin/sh", ["-c", WATCHDOG, "sh", ...shell(commandLine)], {
    cwd: scene.root,
    env: scene.env,
    detached: true,
    stdio: ["pipe", "pipe", "pipe", "pipe"],
  });
  child.stdin.on("error", () => {}).end();
  const stdout = new CappedText(MOST_EVIDENCE_BYTES);
  const output = new CappedText(OUTPUT_LIMIT);
  child.stdout.setEncoding("utf8").on("data", (text: string) => stdout.append(text));
  const streams = [child.stdout, child.stderr.setEncoding("utf8")];
  for (const stream of streams) stream.on("data", (text: string) => output.append(text));
  const silent = Promise.allSettled(streams.map((stream) => once(stream, "close")));

  scene.defer(async () => {
    killGroup(child.pid, "SIGTERM");
    await Promise.race([silent, sleep(GRACE_MS)]);
    killGroup(child.pid);
    if (output.toString().trim()) scene.log(`[${name}]\n${output.toString().trimEnd()}`);
  });
  const ended = once(child, "exit").then(async () => {
    // What it wrote is in the pipes by now, and one more turn of the event loop reads it.
    await Promise.race([silent, sleep(DRAIN_MS).then(() => nextTurn())]);
    return child.exitCode;
  });
  return { ended: ended.catch(() => null), stdout, output };
}

export async function probeCommand({ root, env }: Scene, commandLine: string, timeoutMs: number): Promise<Evidence> {
  const result = await runProcess({ argv: shell(commandLine), cwd: root, env, timeoutMs });
  if (result.exitCode === null) throw new Error(`it ${describeEnding(result)}`);
  return { ...commandEvidence(result.stdout, result.exitCode), lastWords: lastLines(result.log, 1) };
}

export async function triggerCommand(scene: Scene, commandLine: string, timeoutMs: number): Promise<Evidence> {
  const { ended, stdout } = startCommand(scene, "trigger", commandLine);
  const exitCode = await within(timeoutMs, ended);
  if (exitCode === null) throw new Error("it was killed by a signal");
  return commandEvidence(stdout.toString(), exitCode);
}

function commandEvidence(text: string, exitCode: number): Evidence {
  if (text.length >= MOST_EVIDENCE_BYTES) throw new Error("its output is larger than the limit of 16 MB");
  return { text, exitCode };
}
