import { z } from "zod";
import { blocked } from "../../core/errors.ts";
import { parseJson } from "../../core/parse/json.ts";
import { oneLine } from "../../core/text.ts";
import { type HttpAnswer, type HttpOptions, nextLink, parseAnswer, request, type Service } from "../../system/http.ts";

const MOST_PAGES = 200;
const ErrorBody = z.object({ message: z.string() });

/** Requests to `/repos/owner/name/…`, which GitHub and Gitea page and authorise alike. */
export class RepositoryApi {
  readonly service: Service;
  readonly repo: string;

  constructor(service: Service, repo: string) {
    this.service = service;
    this.repo = repo;
  }

  /** Returns the answer whatever its status. `call` throws from 300 up. */
  try(path: string, options?: HttpOptions): Promise<HttpAnswer> {
    return request(this.service, /^https?:/.test(path) ? path : `/repos/${this.repo}${path}`, options);
  }

  async call<Schema extends z.ZodType>(schema: Schema, path: string, options?: HttpOptions): Promise<z.output<Schema>> {
    return parseAnswer(schema, requireSuccess(await this.try(path, options)));
  }

  /** The entries of a list. A page is only asked for when the reader gets that far. */
  async *list<Entry>(page: z.ZodType<Entry[]>, path: string, query: HttpOptions["query"] = {}): AsyncIterable<Entry> {
    let answer = await this.try(path, { query: { ...query, page: 1, per_page: 100, limit: 50 } });
    for (let pages = 1; pages <= MOST_PAGES; pages++) {
      yield* parseAnswer(page, requireSuccess(answer));
      const next = nextLink(answer);
      if (!next) return;
      answer = await this.try(next);
    }
    throw blocked("list_too_long", `${this.repo}${path} has over ${MOST_PAGES} pages.`, "Ask for a shorter period.");
  }

  async all<Entry>(page: z.ZodType<Entry[]>, path: string): Promise<Entry[]> {
    const entries: Entry[] = [];
    for await (const entry of this.list(page, path)) entries.push(entry);
    return entries;
  }

  /** GitHub and Gitea both take the API's token as git's password. */
  async gitAuthorization(): Promise<string> {
    const token = new Headers(await this.service.headers()).get("authorization")?.split(" ").at(-1);
    if (token) return `Basic ${Buffer.from(`x-access-token:${token}`).toString("base64")}`;
    throw blocked(
      "missing_token",
      `There is no token for ${this.repo}.`,
      "Set the variable that forge.token_env names.",
    );
  }
}

export function requireSuccess(answer: HttpAnswer): HttpAnswer {
  const { status, url } = answer;
  if (status < 300) return answer;
  throw blocked(
    status >= 500 ? "forge_failed" : "forge_refused",
    `${url.host}${url.pathname} answered ${status}: ${readErrorMessage(answer)}`,
    status >= 500
      ? "Try again later."
      : "Check forge.repo, and that the token may write the repository's contents and pull requests and read its checks.",
  );
}

/** Why the forge's rules turned a merge down, if they did. */
export function readMergeRefusal(answer: HttpAnswer): string | undefined {
  if ([405, 409, 422].includes(answer.status)) return readErrorMessage(answer);
  requireSuccess(answer);
  return undefined;
}

export function readErrorMessage({ text }: HttpAnswer): string {
  return oneLine(ErrorBody.safeParse(parseJson(text)).data?.message ?? "no reason given", 300);
}
