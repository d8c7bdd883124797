import { type ConfiguredSource, configuredSources } from "../../adapters/sources/configured.ts";
import { blocked, type HearsayError } from "../../core/errors.ts";
import type { Tracker } from "../../core/ports/tracker.ts";
import type { Project } from "../../domain/project.ts";
import { collectFrom } from "../signal/collect.ts";

const COLLECTOR = { id: "hearsay", roles: ["collector"] } as const;

/**
 * Collects, screens and groups the repository's issues now, so that the records show what a maintainer has just seen.
 * It returns what kept it from reading all of them, if anything did.
 */
export async function catchUp(project: Project, tracker: Tracker): Promise<HearsayError | undefined> {
  const source = findSource(project, tracker);
  const [gap] = source ? (await collectFrom(project, COLLECTOR, [source], false)).failures : [];
  return gap && blocked("not_collected", `${tracker.scope} could not be read: ${gap.reason}`, gap.hint);
}

/** Undefined for the forge's own repository, if its issues are not collected. */
export function findSource(project: Project, { source, scope }: Tracker): ConfiguredSource | undefined {
  return configuredSources(project).find((each) => each.source.source === source && each.source.name === scope);
}
