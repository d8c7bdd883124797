import picomatch from "picomatch";
import { keyVariable } from "../../adapters/llm/index.ts";
import { type ModelConfig, modelName, type Purpose } from "../../core/config/models.ts";
import type { Visibility } from "../../core/records/signal.ts";
import { pauseOn } from "../../store/pauses.ts";
import { digest } from "../../system/ids.ts";
import type { Project } from "../project.ts";
import type { Waiting } from "../step.ts";
import { openCircuit } from "./circuit.ts";
import { type PastCall, reachedCap, recentCalls, todayOf } from "./spend.ts";

/** Why a model cannot be asked now. With a subject, it is what a step's survey reports as waiting. */
export interface ModelObstacle extends Omit<Waiting, "subject"> {
  outcome: "capped" | "unavailable";
}

type Settings = Pick<Project, "config">;

function isApproved({ config }: Settings, model: ModelConfig): boolean {
  const { approved } = config.models;
  return !approved || picomatch.isMatch(modelName(model), approved, { bash: true, nonegate: true });
}

/** The narrowest audience whose text the purpose's model may see; undefined if there is no approved model. */
export function modelClearance(project: Settings, purpose: Purpose): Visibility | undefined {
  const model = project.config.models[purpose];
  return model && isApproved(project, model) ? model.clearance : undefined;
}

function unavailable(purpose: Purpose, why: string): ModelObstacle {
  return { outcome: "unavailable", on: "a model", why: `models.${purpose}: ${why}`, command: "hearsay doctor" };
}

/** What only a change of the config or the machine can mend. */
export async function setupFault(
  project: Settings & Pick<Project, "sandbox">,
  model: ModelConfig,
): Promise<string | undefined> {
  if (!isApproved(project, model)) return `${modelName(model)} is not listed in models.approved`;
  if (model.provider === undefined) {
    const { missing } = await project.sandbox();
    return missing && `an agent needs a sandbox. ${missing} Or set \`sandbox: none\``;
  }
  const variable = keyVariable(model);
  return variable && !process.env[variable]?.trim() ? `${variable} is not set` : undefined;
}

/** What the record of calls holds against one more that may cost `next`. */
export function ledgerObstacle(
  project: Project,
  purpose: Purpose,
  recent: readonly PastCall[],
  next: number,
): ModelObstacle | undefined {
  const resting = openCircuit(callsOf(project, purpose, recent), project.store.now());
  if (resting) return unavailable(purpose, resting);
  const cap = reachedCap(project, todayOf(project, recent), next);
  if (!cap) return undefined;
  const outlook = next > project.config.models.daily_usd ? "raise the cap" : "it goes on tomorrow";
  return { outcome: "capped", on: "the budget", why: `${cap}; ${outlook}`, command: "hearsay inbox" };
}

function callsOf({ config }: Settings, purpose: Purpose, calls: readonly PastCall[]): PastCall[] {
  const settings = digest(config.models[purpose] ?? null);
  return calls.filter((call) => call.purpose === purpose && call.settings_hash === settings);
}

/**
 * Why the purpose's model cannot be asked now, if so. It is cheap enough for a survey. It judges the cap by the
 * purpose's latest call, so `askModel` may still answer `capped` for a larger one.
 */
export async function modelObstacle(project: Project, purpose: Purpose): Promise<ModelObstacle | undefined> {
  const model = project.config.models[purpose];
  const fault = model ? await setupFault(project, model) : "it is not configured";
  if (!model || fault) return unavailable(purpose, fault ?? "");
  const paused = await pauseOn(project.store.db, "models");
  if (paused) return { outcome: "unavailable", ...paused };
  const recent = await recentCalls(project, project.store.db);
  const least = model.provider !== undefined && model.prices ? 0 : model.call_usd;
  return ledgerObstacle(project, purpose, recent, callsOf(project, purpose, recent)[0]?.reserved_usd ?? least);
}
