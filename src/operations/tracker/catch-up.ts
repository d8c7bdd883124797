import { configuredSources } from "../../adapters/sources/configured.ts";
import { blocked, type HearsayError } from "../../core/errors.ts";
import type { Tracker } from "../../core/ports/tracker.ts";
import type { Project } from "../../domain/project.ts";
import { collectFrom } from "../signal/collect.ts";

const COLLECTOR = { id: "hearsay", roles: ["collector"] } as const;

/**
 * Collects, screens and groups the repository's issues now, so that the records show what a maintainer has just seen.
 * It returns what kept it from reading all of them, if anything did.
 */
export async function catchUp(project: Project, { source, scope }: Tracker): Promise<HearsayError | undefined> {
  const sources = configuredSources(project).filter(
    (each) => each.source.source === source && each.source.name === scope,
  );
  const [gap] = sources.length > 0 ? (await collectFrom(project, COLLECTOR, sources, false)).failures : [];
  return gap && blocked("not_collected", `${scope} could not be read: ${gap.reason}`, gap.hint);
}
