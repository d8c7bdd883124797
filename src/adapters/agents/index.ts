import type { AgentConfig } from "../../core/agent-config.ts";
import type { Agent } from "../../core/ports/agent.ts";
import { commandAgent } from "./command/index.ts";

export function createAgent(config: AgentConfig): Agent {
  switch (config.kind) {
    case "command":
      return commandAgent(config);
  }
}
