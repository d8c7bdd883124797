import { z } from "zod";
import { blocked } from "../../core/errors.ts";
import { oneLine } from "../../core/text.ts";
import { type HttpAnswer, type HttpOptions, nextLink, parseAnswer, request, type Service } from "../../system/http.ts";

const MOST_PAGES = 200;
const Complaint = z.object({ message: z.string() });

/** The API below one repository's address. GitHub and Gitea share this much. */
export class RepositoryApi {
  readonly service: Service;
  readonly repo: string;

  constructor(service: Service, repo: string) {
    this.service = service;
    this.repo = repo;
  }

  /** For calls whose refusal is an answer. */
  try(path: string, options?: HttpOptions): Promise<HttpAnswer> {
    return request(this.service, /^https?:/.test(path) ? path : `/repos/${this.repo}${path}`, options);
  }

  async call<Schema extends z.ZodType>(schema: Schema, path: string, options?: HttpOptions): Promise<z.output<Schema>> {
    return parseAnswer(schema, accepted(await this.try(path, options)));
  }

  /** The entries of a list. A page is only asked for when the reader gets that far. */
  async *list<Entry>(page: z.ZodType<Entry[]>, path: string, query: HttpOptions["query"] = {}): AsyncIterable<Entry> {
    let answer = await this.try(path, { query: { ...query, page: 1, per_page: 100, limit: 50 } });
    for (let pages = 1; pages <= MOST_PAGES; pages++) {
      yield* parseAnswer(page, accepted(answer));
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

  /** Both take the API's token as git's password. */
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

export function accepted(answer: HttpAnswer): HttpAnswer {
  const { status, url } = answer;
  if (status < 300) return answer;
  throw blocked(
    status >= 500 ? "forge_failed" : "forge_refused",
    `${url.host}${url.pathname} answered ${status}: ${complaintOf(answer)}`,
    status >= 500
      ? "Try again later."
      : "Check forge.repo, and that the token may write the repository's contents and pull requests and read its checks.",
  );
}

/** Why the forge's rules turned a merge down, if they did. */
export function refusalOf(answer: HttpAnswer): string | undefined {
  if ([405, 409, 422].includes(answer.status)) return complaintOf(answer);
  accepted(answer);
  return undefined;
}

export function complaintOf({ text }: HttpAnswer): string {
  try {
    return oneLine(Complaint.parse(JSON.parse(text)).message, 300);
  } catch {
    return "no reason given";
  }
}
