import { notFound, refused } from "../../core/errors.ts";
import { OPEN_STATES } from "../../core/records/source-pull.ts";
import type { Actor } from "../../core/roles.ts";
import type { Project } from "../../domain/project.ts";
import { requireForgeReview } from "../../stages/contributions/followed.ts";
import { openForgeRepository } from "../../stages/contributions/forge.ts";
import { askForProof, type SeenHead } from "../../stages/contributions/go-ahead.ts";
import { storeForgePulls } from "../../stages/intake/follow-pulls.ts";
import { addContribution } from "../../store/contributions.ts";

const HINT = "Only an open pull request is proven.";

/** Reads the pull request as it is now, and asks for its proof. One from before the switch is followed from then on. */
export async function goAhead(project: Project, actor: Actor, number: number, seen: SeenHead): Promise<void> {
  const scope = requireForgeReview(project);
  const repository = openForgeRepository(project);
  const pull = await repository.forge.contributions.read(number);
  if (!pull) throw notFound("unknown_pull", `${scope.source_scope} has no pull request ${number}.`, HINT);
  if (!OPEN_STATES.includes(pull.state)) throw refused("pull_ended", `Pull request ${number} is ${pull.state}.`, HINT);
  await project.store.transaction((tx) => addContribution(tx, { ...scope, number }));
  await storeForgePulls(project, scope, [pull]);
  await askForProof(project, actor, repository, pull, seen);
}
