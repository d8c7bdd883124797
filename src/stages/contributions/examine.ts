import type { ForgePull } from "../../core/ports/contributions.ts";
import { mayRun } from "../../core/records/contribution.ts";
import { shortCommit } from "../../core/text.ts";
import { fetchTarget } from "../../domain/outward/forge.ts";
import type { Project } from "../../domain/project.ts";
import type { Leased, Step } from "../../domain/step.ts";
import { targetHead } from "../../domain/tasks/patch.ts";
import { type ListedContribution, saveForgePull, updateContribution } from "../../store/contributions.ts";
import { getFollowed, isRelevant, wantsProof } from "./followed.ts";
import { type ForgeRepository, judgeTrust, openForgeRepository } from "./forge.ts";
import { type ContributionNeed, contributionStep } from "./step.ts";

/** Finds out whether a pull request's head may run, and on which base. It runs none of its code. */
export const examineContributionStep: Step = contributionStep({
  name: "examine_pull",
  role: "reviewer",
  permission: "review",
  assess(project, contribution) {
    const { head, updated_at } = contribution;
    if (!wantsProof(project, contribution)) return findReviewWait(project, contribution);
    if (!isUnread(contribution)) return undefined;
    return { action: `see whether ${shortCommit(head)} may run, as of ${updated_at}` };
  },
  run: examine,
});

function findReviewWait(project: Project, contribution: ListedContribution): ContributionNeed {
  const { number: pull, head, state, verdict } = contribution;
  if (state !== "open" || verdict !== "pass" || !isRelevant(project, contribution)) return undefined;
  const why = `pull request ${pull} is proven, and not yet merged`;
  const next = { operation: "contribution show", input: { pull } } as const;
  return { kind: "forge", on: "a maintainer", why, need: "review", version: head, ...next };
}

/** An approval can be given or withdrawn until the proof runs. Either changes the pull request's time. */
export function isUnread(contribution: ListedContribution): boolean {
  const { trust, asked_by, examined_at, updated_at, base } = contribution;
  if (trust === null || (mayRun(contribution) && base === null)) return true;
  return trust === "stranger" && asked_by === null && examined_at !== updated_at;
}

async function examine(context: Leased, listed: ListedContribution): Promise<string> {
  const { store } = context;
  const repository = openForgeRepository(context);
  const shown = await repository.forge.contributions.read(listed.number);
  const pull = shown && listed.state === "merged" ? { ...shown, head: listed.head } : shown;
  await store.transaction((tx) =>
    pull ? saveForgePull(tx, listed, pull) : updateContribution(tx, listed, { state: "closed" }),
  );
  const contribution = await getFollowed(context, listed.number);
  if (pull?.head !== contribution.head || !wantsProof(context, contribution)) return "it has changed meanwhile";

  const trust = await judgeTrust(repository, pull);
  const approved_by = trust === "stranger" ? await findApprover(repository, pull) : null;
  const isCleared = mayRun({ ...contribution, trust, approved_by });
  const base = isCleared ? await findBase(context, repository, contribution) : null;
  const examined_at = contribution.updated_at;
  await store.transaction((tx) => updateContribution(tx, contribution, { trust, approved_by, base, examined_at }));
  if (isCleared) return `${shortCommit(pull.head)} may run${approved_by ? `, since ${approved_by} approved it` : ""}`;
  return contribution.trust === null ? `${shortCommit(pull.head)} needs a maintainer's go-ahead` : "";
}

async function findApprover({ forge, writer }: ForgeRepository, pull: ForgePull): Promise<string | null> {
  for (const login of await forge.contributions.listApprovers(pull)) {
    const actor = await writer(login);
    if (actor) return actor.id;
  }
  return null;
}

/** The commit whose policy judges it. After the merge, the target would hold its own changes to that. */
export async function targetFor(project: Project, { merge }: ListedContribution): Promise<string> {
  return merge?.before ?? targetHead(project);
}

async function findBase(
  project: Project,
  { forge }: ForgeRepository,
  contribution: ListedContribution,
): Promise<string> {
  await fetchTarget(project);
  await forge.fetchCommit(contribution.head);
  const target = await targetFor(project, contribution);
  return (await project.git.ask(["merge-base", target, contribution.head])) ?? target;
}
