import type { AgentConfig } from "../../core/config/agents.ts";
import type { Agent } from "../../core/ports/agent.ts";
import { acpAgent } from "./acp/index.ts";
import { claudeAgent } from "./claude/index.ts";
import { codexAgent } from "./codex/index.ts";
import { commandAgent } from "./command/index.ts";

export function createAgent(config: AgentConfig): Agent {
  switch (config.kind) {
    case "command":
      return commandAgent(config);
    case "codex":
      return codexAgent(config);
    case "claude":
      return claudeAgent(config);
    case "acp":
      return acpAgent(config);
  }
}
