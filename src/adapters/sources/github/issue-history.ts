import { z } from "zod";
import { graphql, type Repo } from "./api.ts";

// REST says neither of these.
const COMMENTS = "comments(last: 100) { nodes { url lastEditedAt } }";
const EDITS = `query Edits($owner: String!, $name: String!, $number: Int!) { repository(owner: $owner, name: $name) {
  issueOrPullRequest(number: $number) { ... on Issue { ${COMMENTS} } ... on PullRequest { ${COMMENTS} } } } }`;
const ORIGINAL = `query Original($owner: String!, $name: String!, $number: Int!) { repository(owner: $owner, name: $name) {
  issue(number: $number) { duplicateOf { url } } } }`;

const Comment = z.object({ url: z.string(), lastEditedAt: z.string().nullable() });
const Edits = z.object({ issueOrPullRequest: z.object({ comments: z.object({ nodes: z.array(Comment) }) }) });
const Original = z.object({ issue: z.object({ duplicateOf: z.object({ url: z.string() }).nullable() }) });

async function ask<Answer>(repo: Repo, query: string, schema: z.ZodType<Answer>, number: number): Promise<Answer> {
  const [owner, name] = repo.scope.split("/");
  return (await graphql(repo, z.object({ repository: schema }), query, { owner, name, number })).repository;
}

export async function wasEdited(repo: Repo, number: number, id: number): Promise<boolean> {
  const { nodes } = (await ask(repo, EDITS, Edits, number)).issueOrPullRequest.comments;
  return nodes.some(({ url, lastEditedAt }) => url.endsWith(`#issuecomment-${id}`) && lastEditedAt !== null);
}

export async function readOriginalUrl(repo: Repo, number: number): Promise<string | undefined> {
  return (await ask(repo, ORIGINAL, Original, number)).issue.duplicateOf?.url;
}
