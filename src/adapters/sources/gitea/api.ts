import { z } from "zod";
import { blocked } from "../../../core/errors.ts";
import { type HttpAnswer, type HttpOptions, parseAnswer, request, type Service } from "../../../system/http.ts";

/** One repository on one site. */
export interface Site {
  service: Service;
  /** `owner/name` in lower case. */
  scope: string;
  tokenEnv: string;
}

const SCOPES = "read:user, read:repository and read:issue (write:issue to reply)";

const Time = z.iso.datetime({ offset: true }).transform((time) => new Date(time).toISOString());
export const User = z.object({ id: z.int(), login: z.string() });

const Post = z.object({
  id: z.int(),
  html_url: z.string(),
  user: User.nullish(),
  /** Who wrote it on the site that it was migrated from. */
  original_author: z.string().optional(),
  body: z.string(),
  assets: z.array(z.object({ browser_download_url: z.string() })).nullish(),
  created_at: Time,
  updated_at: Time,
});
export type Post = z.infer<typeof Post>;

export const Issue = Post.extend({
  number: z.int(),
  title: z.string(),
  state: z.enum(["open", "closed"]),
  labels: z.array(z.object({ name: z.string() })).nullish(),
  pull_request: z.object({ merged: z.boolean().optional(), draft: z.boolean().optional() }).nullish(),
});
export type Issue = z.infer<typeof Issue>;

/** On a pull request, `issue_url` is empty. */
export const Comment = Post.extend({ issue_url: z.string() });
export type Comment = z.infer<typeof Comment>;

export const Repository = z.object({
  private: z.boolean(),
  internal: z.boolean().optional(),
  archived: z.boolean().optional(),
  owner: z.object({ visibility: z.string().optional() }),
  has_issues: z.boolean(),
  has_pull_requests: z.boolean().optional(),
  external_tracker: z.unknown().optional(),
});
export type Repository = z.infer<typeof Repository>;

/** Gets `/repos/owner/name` plus `path`, and throws unless it succeeds. */
export async function getInRepository(site: Site, path: string, query?: HttpOptions["query"]): Promise<HttpAnswer> {
  return requireSuccess(site, await request(site.service, `/repos/${site.scope}${path}`, { query }));
}

export async function ownAccount(site: Site): Promise<z.infer<typeof User>> {
  return parseAnswer(User, requireSuccess(site, await request(site.service, "/user")));
}

export function requireSuccess({ scope, tokenEnv }: Site, answer: HttpAnswer): HttpAnswer {
  const { status, url } = answer;
  if (status >= 200 && status < 300) return answer;
  if (status === 401) throw blocked("token_refused", `${url.host} refused ${tokenEnv}.`, "Make a new token.");
  const message = `${url.host} answered ${status} for ${url.pathname}.`;
  if (status === 403) throw blocked("no_access", message, `Give ${tokenEnv} the scopes ${SCOPES}.`);
  if (status !== 404) throw blocked("service_failed", message, "Check that the site works, and try again.");
  throw blocked(
    "no_access",
    message,
    `Check url and repo in hearsay.yaml, and that the account of ${tokenEnv} can see the issues of ${scope}.`,
  );
}
