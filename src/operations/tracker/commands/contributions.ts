import { isForgeRepository } from "../../../core/config/forge.ts";
import { blocked, HearsayError } from "../../../core/errors.ts";
import { contributionScope } from "../../../core/records/contribution.ts";
import { fetchTarget } from "../../../domain/outward/forge.ts";
import { runStep } from "../../../engine/run-step.ts";
import { findMergedFixesStep, SEARCH_SUBJECT } from "../../../stages/release/find-merged-fixes.ts";
import { listLinkOffers } from "../../../stages/release/link-offers.ts";
import { Mistake, Refusal } from "../../../stages/tracker/commands/refusal.ts";
import { goAhead } from "../../contribution/go-ahead.ts";
import type { Call, Command } from "./command.ts";
import { repeatProof } from "./tasks.ts";

/** These errors name only the pull request and its head, so they can be posted as they are. */
const POSTABLE = ["head_unclear", "no_known_issue", "no_sandbox", "pull_ended", "unknown_pull"];

function isOnForge({ project: { config }, tracker }: Call): boolean {
  return isForgeRepository(config, tracker.source, tracker.scope);
}

export const prove: Command = {
  takes: "[COMMIT]",
  does: "repeats a blocked proof. On a contributor's pull request, it proves the head that you have read, in the sandbox",
  permission: "review",
  async run(call) {
    const { project, actor, comment, subject } = call;
    const head = call.words.replaceAll("`", "").toLowerCase() || undefined;
    if (head && !/^[0-9a-f]{7,64}$/.test(head)) throw new Mistake("Only the hash of a commit may follow its name.");
    if (!comment.isOnPull || subject.task_id) {
      if (head) throw new Mistake("A commit can be named only on a contributor's pull request.");
      return repeatProof(call);
    }
    if (!isOnForge(call)) throw new Refusal("Hearsay proves no pull requests in this repository.");
    if (!contributionScope(project.config)) throw new Refusal("The project has not set `forge.review` to `forge`.");
    await goAhead(project, actor, comment.number, { head, as_of: comment.created_at }).catch((error: unknown) => {
      if (!(error instanceof HearsayError && POSTABLE.includes(error.code))) throw error;
      throw new Refusal(`${error.message} ${error.hint}`);
    });
  },
};

export const link: Command = {
  does: "takes a person's merged pull request as the fix, and follows it into a release",
  permission: "release",
  async run(call) {
    const { project, comment, subject } = call;
    // The merge may have come just before the comment.
    await fetchTarget(project);
    const searched = await runStep(project, findMergedFixesStep, SEARCH_SUBJECT);
    if (searched && searched.result !== "done") throw blocked("not_searched", searched.message, "It is tried again.");
    const ownPull = comment.isOnPull ? comment.number : undefined;
    const offers = (await listLinkOffers(project, undefined, ownPull)).filter(({ cluster_id }) =>
      comment.isOnPull ? isOnForge(call) : cluster_id === subject.problem?.cluster_id,
    );
    if (offers.length === 0 && !call.isRetry)
      throw new Refusal("There is no merged change that says it fixes an issue here, and is not linked already.");
    for (const { cluster_id, pull, landed } of offers)
      await call.perform("task link", { cluster_id, ...(pull === null ? { commit: landed } : { pull }) });
  },
};
