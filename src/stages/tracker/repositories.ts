import { configuredSources } from "../../adapters/sources/configured.ts";
import type { Tracker } from "../../core/ports/tracker.ts";
import { mayBePerson } from "../../core/roles.ts";
import { openTrackers } from "../../domain/outward/tracker.ts";
import type { Project } from "../../domain/project.ts";
import { readCursor, sourceState } from "../../store/sources.ts";
import { type TrackerSince, trackerSince } from "../../store/tracker-switch.ts";
import type { Numbered } from "./naming.ts";
import type { Issue, Problem } from "./problem.ts";

/** A repository whose issues Hearsay collects. */
export interface TrackedRepository extends Pick<Numbered, "source" | "source_scope"> {
  tracker: Tracker;
  sourceKey: string;
  collected_at: string | null;
  /** Undefined until a run has seen the switch on. */
  since: TrackerSince | undefined;
  /** When a run counted the issues that were there before `since`, if one has. */
  counted_at: string | undefined;
}

/** The cursor of a source that holds when its old issues were last counted. */
export const COUNTED = "tracker:counted";

export async function readRepositories(project: Project): Promise<TrackedRepository[]> {
  const { db } = project.store;
  const repositories: TrackedRepository[] = [];
  for (const tracker of openTrackers(project)) {
    const { source, scope } = tracker;
    const { key: sourceKey = "" } =
      configuredSources(project).find(
        ({ config }) => config.kind === source && "repo" in config && config.repo.toLowerCase() === scope,
      ) ?? {};
    const { collected_at } = await sourceState(db, sourceKey);
    const since = await trackerSince(db, tracker);
    const counted = String((await readCursor(db, sourceKey, COUNTED)) ?? "");
    const counted_at = since && counted >= since.at ? counted : undefined;
    repositories.push({ source, source_scope: scope, tracker, sourceKey, collected_at, since, counted_at });
  }
  return repositories;
}

/** Whether all that the issue would show was so before the switch came on. It then gets no write unless someone asks. */
export function isHistory(
  { since, counted_at }: TrackedRepository,
  problem: Problem | undefined,
  issue: Issue,
): boolean {
  if (!since) return true;
  const isAfter = (at: string | null): boolean => at !== null && at >= since.at;
  const age = Date.parse(since.forge_time) - Date.parse(issue.created_at);
  // The forge's clock has whole seconds. Within the same one, an issue is new if the first run did not see it.
  const isNew = age < 0 || (age === 0 && counted_at !== undefined && issue.observed_at > counted_at);
  // A first run also imports, groups and closes old problems, in Hearsay's own name and with no task.
  const hasMoved =
    problem?.moves.some(({ at, actor, task_id }) => isAfter(at) && (actor !== "hearsay" || task_id !== null)) ||
    problem?.regroupings.some(({ at, actor }) => isAfter(at) && mayBePerson(actor)) ||
    problem?.pulls.some(({ source_updated_at: at }) => Date.parse(at ?? "") > Date.parse(since.forge_time));
  return !(isNew || hasMoved || isAfter(issue.record.updated_at) || issue.record.opened_for);
}
