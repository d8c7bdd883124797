import { existsSync } from "node:fs";
import { join } from "node:path";
import { trialStart } from "../../adapters/agents/trial-start.ts";
import type { AgentConfig } from "../../core/config/agents.ts";
import { PURPOSES } from "../../core/config/models.ts";
import { type Diagnosis, ok, problem } from "../../core/records/diagnosis.ts";
import type { Sandbox } from "../../system/sandbox/index.ts";
import type { Settings } from "../../system/settings.ts";

/** Starts each configured agent program in the sandbox. The operator's own command is not started: it would do its work. */
export async function examineAgentStarts(
  settings: Settings,
  sandbox: Sandbox,
  signal: AbortSignal,
): Promise<Diagnosis[]> {
  const findings: Diagnosis[] = [];
  for (const [topic, agent] of listAgents(settings)) {
    if (agent.kind === "command" || namesProjectFile(settings, agent.run)) continue;
    const fault = await trialStart(agent, sandbox, signal);
    findings.push(
      fault
        ? problem(topic, fault.reason, fault.hint)
        : ok(topic, "It starts in the sandbox. No model was called, so its key or login was not tried."),
    );
  }
  return findings;
}

function listAgents({ config }: Settings): Array<[string, AgentConfig]> {
  const agents = Object.entries(config.agents).flatMap(
    ([role, agent]): Array<[string, AgentConfig]> => (agent ? [[role, agent]] : []),
  );
  for (const purpose of PURPOSES) {
    const model = config.models[purpose];
    if (model && model.provider === undefined) agents.push([`models.${purpose}`, model]);
  }
  return agents;
}

/** Such a program needs a task's clone, and the trial has only an empty folder. */
function namesProjectFile({ root }: Settings, commandLine: string): boolean {
  return commandLine.split(/[\s"'=]+/).some((word) => /^[^/].*[./]/.test(word) && existsSync(join(root, word)));
}
