import type { Project } from "../../domain/project.ts";
import type { Step } from "../../domain/step.ts";
import { type BesideOptions, watchBeside } from "../../engine/watch-beside.ts";
import type { Session } from "../session.ts";
import { followCloses } from "./closes-step.ts";
import { followCommands } from "./commands/step.ts";

/** The steps that act on what people do at a tracker. They call operations, which the engine's own steps cannot. */
export function followTrackers(session: Session, watch: boolean): Step[] {
  return [followCommands(session, watch), followCloses(session, watch)];
}

export function watchTrackers(session: Session, project: Project, options: BesideOptions): Promise<void> {
  return watchBeside(project, "Commands", { ...options, steps: followTrackers(session, true), concurrency: 1 });
}
