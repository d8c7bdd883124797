import type { ModelConfig } from "../../core/config/models.ts";
import type { Model } from "../../core/ports/model.ts";
import type { Sandbox } from "../../system/sandbox/index.ts";
import { agentModel } from "./agent.ts";
import { apiModel } from "./api.ts";

export function createModel(config: ModelConfig, sandbox: () => Promise<Sandbox>): Model {
  return config.provider === undefined ? agentModel(config, sandbox) : apiModel(config);
}
