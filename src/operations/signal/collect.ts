import { z } from "zod";
import { type ConfiguredSource, configuredSources } from "../../adapters/sources/configured.ts";
import { HearsayError, invalid } from "../../core/errors.ts";
import type { Actor } from "../../core/roles.ts";
import type { Project } from "../../domain/project.ts";
import { withLease } from "../../engine/lease.ts";
import { type Collection, collectSource } from "../../stages/intake/collect.ts";
import { classifyPending } from "../../stages/screening/classify.ts";
import { Flag, projectOperation } from "../operation.ts";
import { groupWithModel } from "./model-screening.ts";

async function collectOne(
  project: Project,
  actor: Actor,
  configured: ConfiguredSource,
  sweep: boolean,
): Promise<Collection> {
  try {
    return await withLease(project, actor, configured.key, (context) => collectSource(context, configured, sweep));
  } catch (error) {
    if (!(error instanceof HearsayError) || !error.code.startsWith("lease_")) throw error;
    const place = { source: configured.source.source, scope: configured.source.name };
    const failures = [{ ...place, reason: error.message, hint: error.hint }];
    return { created: 0, updated: 0, unchanged: 0, deleted: 0, coverage: [{ ...place, complete: false }], failures };
  }
}

export const collect = projectOperation({
  permission: "collect",
  remote: { clearance: "private" },
  input: z.strictObject({ sweep: Flag }),
  async run({ sweep }, project, actor) {
    const sources = configuredSources(project);
    if (sources.length === 0) {
      throw invalid(
        "no_sources",
        "hearsay.yaml names no source.",
        "Add one, such as `sources: [{ kind: github, repo: owner/name }]`, or use `hearsay import`.",
      );
    }
    const all: Collection[] = [];
    for (const configured of sources) all.push(await collectOne(project, actor, configured, sweep));
    const { excluded_samples, ...screened } = await classifyPending(project);
    const byModel = await groupWithModel(project);
    const sum = (key: "created" | "updated" | "unchanged" | "deleted"): number =>
      all.reduce((total, each) => total + each[key], 0);
    return {
      created: sum("created"),
      updated: sum("updated"),
      unchanged: sum("unchanged"),
      deleted: sum("deleted"),
      coverage: all.flatMap(({ coverage }) => coverage),
      failures: all.flatMap(({ failures }) => failures),
      screened,
      ...byModel,
      excluded_samples: [...excluded_samples, ...byModel.excluded_samples],
    };
  },
});
