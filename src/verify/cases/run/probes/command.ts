import { lastLines } from "../../../../core/text.ts";
import { describeEnding, runProcess, shell } from "../../../../system/process.ts";
import type { Evidence, Scene } from "../scene.ts";
import { commandEvidence } from "../triggers/command.ts";

export async function probeCommand({ root, env }: Scene, commandLine: string, timeoutMs: number): Promise<Evidence> {
  const result = await runProcess({ argv: shell(commandLine), cwd: root, env, timeoutMs });
  if (result.exitCode === null) throw new Error(`it ${describeEnding(result)}`);
  return { ...commandEvidence(result.stdout, result.exitCode), lastWords: lastLines(result.log, 1) };
}
