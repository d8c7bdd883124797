import type { ConfiguredSource } from "../../adapters/sources/configured.ts";
import { ERASED } from "../../core/records/signal.ts";
import { ownLabels } from "../../core/records/tracked-issue.ts";
import type { Project } from "../../domain/project.ts";
import { rowsWhere } from "../../store/rows.ts";
import { sourceState } from "../../store/sources.ts";
import { listTrackedIssues } from "../../store/tracker-issues.ts";
import { createSourceMemory } from "./collect.ts";
import { isCollectionDue } from "./collect-step.ts";

/**
 * Whether someone has opened, closed, reopened or labelled an issue of a source that is not due yet. It compares what
 * the issues show, since their times have whole seconds and move with Hearsay's own writes too.
 */
export async function hasEarlyNews(project: Project, configured: ConfiguredSource): Promise<boolean> {
  const { db } = project.store;
  const { key, config, source } = configured;
  if (isCollectionDue(project, config.every, await sourceState(db, key))) return false;
  const issues = (await source.listChangedIssues?.(createSourceMemory(project, configured, false))) ?? [];
  if (issues.length === 0) return false;

  const scope = { source: source.source, source_scope: source.name };
  const ids = issues.map(({ source_id }) => source_id);
  const reports = await rowsWhere(db, "signals", scope)
    .select(["source_id", "source_state", "labels", "content_hash"])
    .where("source_id", "in", ids)
    .execute();
  const records = await listTrackedIssues(db, scope, ids.map(Number));
  return issues.some(({ source_id, source_state, labels }) => {
    const report = reports.find((each) => each.source_id === source_id);
    if (!report) return true;
    if (report.content_hash === ERASED) return false;
    const own = records.filter(({ number }) => String(number) === source_id).flatMap(ownLabels);
    const known = new Set([...report.labels, ...own].map((name) => name.toLowerCase()));
    return source_state !== report.source_state || labels.some((name) => !known.has(name.toLowerCase()));
  });
}
