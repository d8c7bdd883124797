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
  readonly #pageSize: HttpOptions["query"];

  /** `pageSize` asks for the largest page, such as `{ per_page: 100 }`. */
  constructor(service: Service, repo: string, pageSize: HttpOptions["query"]) {
    this.service = service;
    this.repo = repo;
    this.#pageSize = pageSize;
  }

  /** Returns the answer whatever its status. `call` throws from 300 up. */
  try(path: string, options?: HttpOptions): Promise<HttpAnswer> {
    return request(this.service, /^https?:/.test(path) ? path : `/repos/${this.repo}${path}`, options);
  }

  async call<Schema extends z.ZodType>(schema: Schema, path: string, options?: HttpOptions): Promise<z.output<Schema>> {
    return parseAnswer(schema, requireSuccess(await this.try(path, options)));
  }

  /** Undefined if it is not there, or the token may not read it. */
  async callIfThere<Schema extends z.ZodType>(schema: Schema, path: string): Promise<z.output<Schema> | undefined> {
    const answer = await this.try(path);
    return isAbsent(answer) ? undefined : parseAnswer(schema, requireSuccess(answer));
  }

  /** The entries of a list. A page is only asked for when the reader gets that far. */
  async *list<Entry>(page: z.ZodType<Entry[]>, path: string, query: HttpOptions["query"] = {}): AsyncIterable<Entry> {
    yield* this.#entries(page, path, await this.#firstPage(path, query));
  }

  all<Entry>(page: z.ZodType<Entry[]>, path: string): Promise<Entry[]> {
    return collect(this.list(page, path));
  }

  /** Undefined if the token may not read the list. */
  async allUnlessForbidden<Entry>(page: z.ZodType<Entry[]>, path: string): Promise<Entry[] | undefined> {
    const first = await this.#firstPage(path);
    return first.status === 403 ? undefined : collect(this.#entries(page, path, first));
  }

  #firstPage(path: string, query?: HttpOptions["query"]): Promise<HttpAnswer> {
    return this.try(path, { query: { ...query, page: 1, ...this.#pageSize } });
  }

  async *#entries<Entry>(page: z.ZodType<Entry[]>, path: string, first: HttpAnswer): AsyncIterable<Entry> {
    let answer = first;
    for (let pages = 1; pages <= MOST_PAGES; pages++) {
      yield* parseAnswer(page, requireSuccess(answer));
      const next = nextLink(answer) ?? nextByCount(answer);
      if (!next) return;
      answer = await this.try(next);
    }
    throw blocked("list_too_long", `${this.repo}${path} has over ${MOST_PAGES} pages.`, "Ask for a shorter period.");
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

/** Gitea links to the next page of most lists, but for reviews it only says how many there are. */
function nextByCount({ url, headers }: HttpAnswer): string | undefined {
  const [page = 0, limit = 0] = ["page", "limit"].map((name) => Number(url.searchParams.get(name)));
  if (headers.has("link") || limit === 0 || page * limit >= Number(headers.get("x-total-count"))) return undefined;
  const next = new URL(url);
  next.searchParams.set("page", String(page + 1));
  return next.href;
}

export function isAbsent({ status }: HttpAnswer): boolean {
  return [403, 404, 410, 422].includes(status);
}

async function collect<Entry>(list: AsyncIterable<Entry>): Promise<Entry[]> {
  const entries: Entry[] = [];
  for await (const entry of list) entries.push(entry);
  return entries;
}

export function requireSuccess(answer: HttpAnswer): HttpAnswer {
  const { status, url } = answer;
  if (status < 300) return answer;
  throw blocked(
    status >= 500 ? "forge_failed" : "forge_refused",
    `${url.host}${url.pathname} answered ${status}: ${readErrorMessage(answer)}`,
    status >= 500
      ? "Try again later."
      : "Check the repository's name in hearsay.yaml. `hearsay doctor` says what the token lacks.",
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

/** The site's clock when it answered. Ours may be wrong. */
export function serverTime({ headers, url }: HttpAnswer): string {
  const time = Date.parse(headers.get("date") ?? "");
  if (!Number.isNaN(time)) return new Date(time).toISOString();
  throw blocked("unexpected_answer", `${url.host} sent no Date header.`, "Let its proxy pass the header on.");
}
