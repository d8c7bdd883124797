import { startCommand } from "../background.ts";
import { within } from "../poll.ts";
import { type Evidence, MOST_EVIDENCE_BYTES, type Scene } from "../scene.ts";

export async function triggerCommand(scene: Scene, commandLine: string, timeoutMs: number): Promise<Evidence> {
  const { ended, stdout } = startCommand(scene, "trigger", commandLine);
  const exitCode = await within(timeoutMs, ended);
  if (exitCode === null) throw new Error("it was killed by a signal");
  return commandEvidence(stdout.toString(), exitCode);
}

export function commandEvidence(text: string, exitCode: number): Evidence {
  if (text.length >= MOST_EVIDENCE_BYTES) throw new Error("its output is larger than the limit of 16 MB");
  return { text, exitCode };
}
