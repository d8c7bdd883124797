import type { ForgePull } from "../../core/ports/contributions.ts";
import type { Tracker } from "../../core/ports/tracker.ts";
import { UNKNOWN } from "../../core/records/common.ts";
import type { Contribution } from "../../core/records/contribution.ts";
import type { Actor } from "../../core/roles.ts";
import type { Act } from "../../domain/outward/door.ts";
import { openForge, type ProjectForge } from "../../domain/outward/forge.ts";
import { findWriter, openTracker } from "../../domain/outward/tracker.ts";
import type { Project } from "../../domain/project.ts";
import { noForge } from "../../domain/tasks/eligibility.ts";
import { requireForgeReview } from "./followed.ts";

/** The forge, and the same repository as a tracker. */
export interface ForgeRepository {
  forge: ProjectForge;
  tracker: Tracker;
  /** The account as an actor, if it may write there. */
  writer(login: string | undefined): Promise<Actor | undefined>;
}

/** Its writes pass the door as `act`. */
export function openForgeRepository(project: Project, act: Act = "publish"): ForgeRepository {
  const { source, source_scope: scope } = requireForgeReview(project);
  const [forge, tracker] = [openForge(project, act), openTracker(project, { source, scope }, act)];
  if (!forge || !tracker) throw noForge();
  return {
    forge,
    tracker,
    writer: async (login) => (login && login !== UNKNOWN ? findWriter(project, tracker, login) : undefined),
  };
}

/**
 * Only writers can push to a branch of the repository. A fork takes pushes from whomever its owner likes, so it has to
 * be the author's own, and the forge has to show who put its head there.
 */
export async function judgeTrust(
  { forge, writer }: ForgeRepository,
  pull: ForgePull,
): Promise<NonNullable<Contribution["trust"]>> {
  const { author, fork, head } = pull;
  if (fork && fork.repo.split("/")[0]?.toLowerCase() !== author.toLowerCase()) return "stranger";
  if (!(await writer(author))) return "stranger";
  if (!fork) return "writer";
  const pushes = await forge.contributions.listPushes(pull);
  if (pushes.at(-1)?.head !== head) return "stranger";
  for (const login of new Set(pushes.map(({ by }) => by)))
    if (login !== author && !(await writer(login))) return "stranger";
  return "writer";
}
