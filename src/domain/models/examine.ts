import { modelName, PURPOSES, type Purpose } from "../../core/config/models.ts";
import { type Diagnosis, note, ok, problem } from "../../core/records/diagnosis.ts";
import { formatCommand } from "../../core/records/wait.ts";
import { dollars } from "../../core/text.ts";
import type { Project } from "../project.ts";
import { modelObstacle, setupFault } from "./access.ts";

type Setup = Pick<Project, "config" | "sandbox" | "root" | "drift">;

/** A finding for each configured model. It calls none, since that costs. Without a store, nothing has failed yet. */
export async function examineModels(setup: Setup, project: Project | undefined): Promise<Diagnosis[]> {
  const findings: Diagnosis[] = [];
  for (const purpose of PURPOSES) findings.push(...(await examineModel(setup, project, purpose)));
  return findings;
}

async function examineModel(setup: Setup, project: Project | undefined, purpose: Purpose): Promise<Diagnosis[]> {
  const model = setup.config.models[purpose];
  if (!model) return [];
  const topic = `models.${purpose}`;
  const fault = await setupFault(setup, model);
  if (fault)
    return [problem(topic, `It is never called: ${fault}.`, `Mend that, or take ${topic} out of hearsay.yaml.`)];
  const obstacle = project && (await modelObstacle(project, purpose));
  if (obstacle) {
    const { kind, why } = obstacle.wait;
    if (kind === "pause") return [note(topic, "It is paused.", `Run \`${formatCommand(obstacle.wait)}\`.`)];
    if (obstacle.outcome === "capped") return [note(topic, `${why}.`, "Wait, or raise the cap.")];
    return [problem(topic, why.replace(`${topic}: it`, "It"), "Wait, or mend its settings, which ends the rest.")];
  }

  const sees = `${modelName(model)} is shown ${model.clearance === "private" ? "all" : model.clearance === "internal" ? "public and internal" : "only public"} text`;
  if (model.provider === undefined || model.prices) return [ok(topic, `${sees}. It was not called.`)];
  return [
    note(
      topic,
      `${sees}. Each call counts as ${dollars(model.call_usd)}.`,
      `Set ${topic}.prices to count the real cost.`,
    ),
  ];
}
