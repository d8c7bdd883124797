import { z } from "zod";
import type { GithubForge } from "../../../core/config/sources/github.ts";
import type { MergeAnswer, Pull, PullText } from "../../../core/ports/forge.ts";
import { oneLine } from "../../../core/text.ts";
import { parseAnswer } from "../../../system/http.ts";
import { type RepositoryApi, readErrorMessage, readMergeRefusal, requireSuccess } from "../../forges/repository-api.ts";
import { hasRule } from "./rules.ts";
import { graphqlUrl } from "./service.ts";

const MOST_POLLS = 20;
const ENQUEUE =
  "mutation Enqueue($input: EnqueuePullRequestInput!) { enqueuePullRequest(input: $input) { clientMutationId } }";
const ACCEPTED: MergeAnswer = { accepted: true };

export const UNSIGNED_CURE =
  "Set forge.merge_method to squash, since GitHub signs that commit itself. If it still refuses, someone who may bypass the rule has to merge.";

const MergeJob = z.object({
  status: z.enum(["pending", "merged", "enqueued", "failed"]),
  details: z.object({ uuid: z.string().optional(), message: z.string().optional() }),
});
const GraphqlErrors = z.object({ errors: z.array(z.object({ message: z.string() })).default([]) });

/** Merges the head, or adds it to the target's merge queue if there is one. */
export async function mergeOrEnqueue(
  api: RepositoryApi,
  pull: Pull,
  message: PullText,
  method: GithubForge["merge_method"],
): Promise<MergeAnswer> {
  const direct = (await hasRule(api, pull.base, "merge_queue")) ? undefined : await merge(api, pull, message, method);
  // A queue that is part of classic protection shows only in the refusal.
  const needsQueue = !direct || (!direct.accepted && /merge.queue/i.test(direct.reason));
  const answer = needsQueue ? await enqueue(api, pull) : direct;
  if (answer.accepted || !/signed commits|verified signatures/i.test(answer.reason)) return answer;
  return refused(`${answer.reason.replace(/\.$/, "")}. Hearsay does not sign commits. ${UNSIGNED_CURE}`);
}

async function merge(
  api: RepositoryApi,
  { number, head }: Pull,
  { title, body }: PullText,
  merge_method: string,
): Promise<MergeAnswer> {
  const json = { sha: head, merge_method, commit_title: title, commit_message: body };
  const answer = await runMergeJob(api, number, json);
  if (answer) return answer;
  const reason = readMergeRefusal(await api.try(`/pulls/${number}/merge`, { method: "PUT", json }));
  return reason === undefined ? ACCEPTED : refused(reason);
}

/** A queue refuses a method, a title or a message, so the commit that it lands may lack our trailer. */
async function enqueue(api: RepositoryApi, { number, head }: Pull): Promise<MergeAnswer> {
  const answer = await runMergeJob(api, number, { sha: head, merge_action: "merge_queue" });
  if (answer) return answer;
  const { node_id } = await api.call(z.object({ node_id: z.string() }), `/pulls/${number}`);
  const json = { query: ENQUEUE, variables: { input: { pullRequestId: node_id, expectedHeadOid: head } } };
  const [error] = (await api.call(GraphqlErrors, graphqlUrl(api.service), { method: "POST", json })).errors;
  return error ? refused(oneLine(error.message, 300)) : ACCEPTED;
}

/** Undefined on an older server, which has no asynchronous merge. */
async function runMergeJob(api: RepositoryApi, number: number, json: object): Promise<MergeAnswer | undefined> {
  const path = `/pulls/${number}/merge-async`;
  const started = await api.try(path, { method: "PUT", json });
  if (started.status === 404) return undefined;
  if (started.status === 422) return refused(readErrorMessage(started));
  // 400 holds a job that failed at once, and 409 the one that is already running.
  let job = parseAnswer(MergeJob, [400, 409].includes(started.status) ? started : requireSuccess(started));
  for (let polls = 0; job.status === "pending" && job.details.uuid && polls < MOST_POLLS; polls++) {
    await api.service.sleep(1000);
    job = await api.call(MergeJob, `${path}/${encodeURIComponent(job.details.uuid)}`);
  }
  return job.status === "failed" ? refused(oneLine(job.details.message ?? "no reason given", 300)) : ACCEPTED;
}

function refused(reason: string): MergeAnswer {
  return { accepted: false, reason };
}
