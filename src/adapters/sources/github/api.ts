import { z } from "zod";
import { blocked, type HearsayError } from "../../../core/errors.ts";
import type { Visibility } from "../../../core/records/signal.ts";
import { oneLine } from "../../../core/text.ts";
import { type HttpAnswer, parseAnswer, request } from "../../../system/http.ts";
import { type GithubService, graphqlUrl } from "./service.ts";

/** One repository, and the API that serves it. */
export interface Repo {
  service: GithubService;
  /** `owner/name` in lower case, which is also the scope of its items. */
  scope: string;
}

const Settings = z.object({
  full_name: z.string(),
  private: z.boolean().optional(),
  visibility: z.string().optional(),
  archived: z.boolean().optional(),
  has_issues: z.boolean().default(true),
  has_discussions: z.boolean().default(false),
  /** Includes pull requests, as the list of issues does. */
  open_issues_count: z.int().default(0),
});
export type Settings = z.infer<typeof Settings> & {
  /** By GitHub's clock, in milliseconds. */
  readAt: number | undefined;
};

const GraphqlAnswer = z.object({
  data: z.unknown().optional(),
  errors: z
    .array(z.object({ type: z.string().optional(), message: z.string(), path: z.array(z.unknown()).optional() }))
    .optional(),
});

export async function fetchSettings(repo: Repo): Promise<Settings> {
  const answer = await request(repo.service, `/repos/${repo.scope}`);
  return { ...parseSuccess(repo, Settings, answer), readAt: Date.parse(answer.headers.get("date") ?? "") || undefined };
}

export function repositoryVisibility({ visibility, private: isPrivate }: Settings): Visibility {
  if (visibility === "internal") return visibility;
  return !isPrivate && (visibility ?? (isPrivate === false && "public")) === "public" ? "public" : "private";
}

export function parseSuccess<Schema extends z.ZodType>(
  repo: Repo,
  schema: Schema,
  answer: HttpAnswer,
): z.output<Schema> {
  if (answer.status >= 300) throw toError(repo, answer, "Issues (read)");
  return parseAnswer(schema, answer);
}

function toError({ service, scope }: Repo, { url, status, text }: HttpAnswer, permission: string): HearsayError {
  const said = /"message":\s*"([^"]{1,300})"/.exec(text)?.[1];
  const message = `${url.host}${url.pathname} answered HTTP ${status}${said ? `: ${oneLine(said, 200)}` : "."}`;
  if (status >= 500) return blocked("service_down", message, "Nothing is lost; try again later.");
  if (status < 400) return blocked("moved", message, `If ${scope} has a new name, put it in hearsay.yaml.`);
  if (status === 401) return blocked("token_refused", message, `Renew ${service.credentials}.`);
  if (status !== 403 && status !== 404) return blocked("request_refused", message, `Look at ${scope} in a browser.`);
  // A private repository is "not found" to anyone who may not see it.
  const action = service.hasCredentials ? `give ${service.credentials}` : `set ${service.credentials}, with`;
  return blocked("no_access", message, `Check the name ${scope}, and ${action} access to it: ${permission}.`);
}

/** GraphQL reports errors with HTTP 200 and blanked data. Only a discussion that is gone may be blank. */
export async function graphql<Schema extends z.ZodType>(
  repo: Repo,
  schema: Schema,
  query: string,
  variables: object = {},
): Promise<z.output<Schema>> {
  const isRead = query.startsWith("query");
  const permission = isRead ? "Discussions (read)" : "Discussions (write)";
  const { service } = repo;
  const answer = await request(service, graphqlUrl(service), { method: "POST", json: { query, variables }, isRead });
  if (answer.status !== 200) throw toError(repo, answer, permission);
  const fault = parseAnswer(GraphqlAnswer, answer).errors?.find(
    ({ type, path }) => !(type === "NOT_FOUND" && path?.join(".") === "repository.discussion"),
  );
  if (!fault) return (parseAnswer(z.object({ data: schema }), answer) as { data: z.output<Schema> }).data;
  const isRefusal = ["NOT_FOUND", "FORBIDDEN", "INSUFFICIENT_SCOPES", "UNPROCESSABLE"].includes(fault.type ?? "");
  throw blocked(
    isRefusal ? "no_access" : "service_down",
    `${answer.url.host} answered: ${oneLine(fault.message, 200)}`,
    isRefusal ? `Give ${service.credentials} access to ${repo.scope}: ${permission}.` : "Try again later.",
  );
}

/** The account that our posts appear under. REST does not tell a workflow's token, but GraphQL does. */
export async function ownLogin(repo: Repo): Promise<string> {
  const Viewer = z.object({ viewer: z.object({ login: z.string() }) });
  return (await repo.service.login()) ?? (await graphql(repo, Viewer, "query { viewer { login } }")).viewer.login;
}
