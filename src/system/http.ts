import type { z } from "zod";
import { blocked, codeOf, HearsayError, messageOf, Pause } from "../core/errors.ts";
import { parseJson } from "../core/parse/json.ts";
import { PARSE_OPTIONS, summarizeIssues } from "../core/parse/schema-issues.ts";
import type { Surroundings } from "../core/ports/source.ts";
import { fetchWithProxy } from "./proxy/clients.ts";
import { checkWriteGuard } from "./write-guard.ts";

const MEGABYTE = 1024 * 1024;
const PAGE_LIMIT = 32 * MEGABYTE;
const TIMEOUT_MS = 60_000;
const MAX_WAIT_MS = 120_000;
/** A service that says "no wait" each time it throttles must not be asked without end. */
const SHORTEST_PAUSE_MS = 5000;
const MAX_TRIES = 4;
const MAX_REDIRECTS = 5;
/** These errors mean that no connection was made, so the service cannot have received the request. */
export const NEVER_CONNECTED = ["ECONNREFUSED", "ENOTFOUND", "EAI_AGAIN", "UND_ERR_CONNECT_TIMEOUT", "proxy_failed"];

export interface HttpAnswer {
  url: URL;
  status: number;
  headers: Headers;
  bytes: Buffer;
  text: string;
}

export interface HttpOptions {
  method?: "GET" | "POST" | "PUT" | "PATCH" | "DELETE";
  query?: Record<string, string | number | undefined>;
  headers?: Record<string, string>;
  json?: unknown;
  /** A POST that changes nothing, such as a GraphQL query, and so can be repeated. */
  isRead?: boolean;
  /** In place of four tries, and of 32 MB. */
  tries?: number;
  mostBytes?: number;
}

export interface Service extends Pick<Surroundings, "signal" | "sleep"> {
  /** The URL that paths are relative to. Only its origin gets `headers`, so a token cannot leak elsewhere. */
  base: string;
  /** Without this, no request or redirect goes to another origin. */
  allowsOrigin?(url: URL): boolean;
  headers(): Promise<Record<string, string>> | Record<string, string>;
  /** The milliseconds to wait, if this answer is the service's own way of saying "too many requests". */
  throttledFor?(answer: HttpAnswer): number | undefined;
}

/**
 * Sends one request and returns the answer, whatever its status. It waits out rate limits of up to two minutes, and
 * tries a read up to four times after a lost connection or a 5xx. A write is repeated only after a rate limit. An error
 * with the code `not_connected` or `rate_limited` means that the request was certainly not carried out.
 */
export async function request(service: Service, path: string, options: HttpOptions = {}): Promise<HttpAnswer> {
  const isRead = options.isRead ?? (options.method ?? "GET") === "GET";
  let url = new URL(/^https?:/.test(path) ? path : service.base.replace(/\/$/, "") + path);
  for (const [name, value] of Object.entries(options.query ?? {}))
    if (value !== undefined) url.searchParams.set(name, String(value));

  for (let tries = 1, redirects = 0; ; ) {
    const mayRetry = tries < (options.tries ?? MAX_TRIES);
    const answer = await send(service, url, { ...options, isRead }).catch((error: unknown) => {
      if (!isRead || !mayRetry || codeOf(error) !== "connection_lost") throw error;
    });
    const location = answer && answer.status >= 301 && answer.status <= 308 ? answer.headers.get("location") : null;
    if (location && isRead && redirects++ < MAX_REDIRECTS) {
      url = new URL(location, url);
      continue;
    }
    const wait = answer && (service.throttledFor?.(answer) ?? retryAfter(answer));
    if (wait !== undefined && (wait > MAX_WAIT_MS || !mayRetry)) {
      throw new Pause(
        "rate_limited",
        `${url.host} limits requests for another ${Math.ceil(wait / 1000)} s.`,
        "Nothing is lost; it goes on from here later.",
        new Date(Date.now() + Math.max(wait, SHORTEST_PAUSE_MS)).toISOString(),
      );
    }
    if (answer && wait === undefined && !(answer.status >= 500 && isRead && mayRetry)) return answer;
    await service.sleep(wait ?? 250 * 2 ** tries);
    tries++;
  }
}

function retryAfter({ status, headers }: HttpAnswer): number | undefined {
  const seconds = Number(headers.get("retry-after") ?? Number.NaN);
  return status === 429 ? (Number.isFinite(seconds) ? seconds : 30) * 1000 : undefined;
}

async function send(service: Service, url: URL, options: HttpOptions): Promise<HttpAnswer> {
  const { method, headers, json, isRead, mostBytes = PAGE_LIMIT } = options;
  const isHome = url.origin === new URL(service.base).origin;
  if (!(service.allowsOrigin?.(url) ?? isHome)) {
    throw blocked(
      "other_origin",
      `${new URL(service.base).host} points to ${url.origin}, where Hearsay does not follow.`,
      "If it has moved, change its address in hearsay.yaml.",
    );
  }
  const type: Record<string, string> = json === undefined ? {} : { "content-type": "application/json; charset=utf-8" };
  const all = { "user-agent": "hearsay", ...type, ...(isHome && (await service.headers())), ...headers };
  // Checked here because fetch's own error for a bad header would quote the token.
  if (Object.values(all).some((value) => /[^\t -~]/.test(value.trim()))) {
    throw blocked(
      "not_connected",
      `The token for ${url.host} holds a line break or another character that no token has.`,
      "Copy it again.",
    );
  }
  if (!isRead) await checkWriteGuard(service.signal);
  try {
    const signal = AbortSignal.any([service.signal, AbortSignal.timeout(TIMEOUT_MS)]);
    const body = json === undefined ? undefined : JSON.stringify(json);
    const response = await fetchWithProxy(url, { method, headers: all, body, signal });
    const bytes = await readBody(response, url, mostBytes);
    return { url, status: response.status, headers: response.headers, bytes, text: bytes.toString() };
  } catch (error) {
    service.signal.throwIfAborted();
    if (codeOf(error) === "page_too_large") throw error;
    const cause = error instanceof Error && error.cause ? error.cause : error;
    const code = NEVER_CONNECTED.includes(codeOf(cause) ?? "") ? "not_connected" : "connection_lost";
    throw blocked(
      code,
      `${url.host} did not answer: ${messageOf(cause) || codeOf(cause)}`,
      cause instanceof HearsayError ? cause.hint : "Check the address and the network.",
    );
  }
}

async function readBody(response: Response, url: URL, mostBytes: number): Promise<Buffer> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of response.body ?? []) {
    size += chunk.length;
    if (size > mostBytes)
      throw blocked(
        "page_too_large",
        `${url.host}${url.pathname} is over the limit of ${mostBytes / MEGABYTE} MB for one page.`,
        "Check the address.",
      );
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

/** Parses JSON with a schema. A sign-in page or a changed API throws, so it is never read as "no news". */
export function parseAnswer<Schema extends z.ZodType>(schema: Schema, { url, text }: HttpAnswer): z.output<Schema> {
  const fault = (what: string): Error =>
    blocked("unexpected_answer", `${url.host}${url.pathname} ${what}`, "Check the address of the API in hearsay.yaml.");
  const data = parseJson(text);
  if (data === undefined) throw fault("did not answer in JSON.");
  const parsed = schema.safeParse(data, PARSE_OPTIONS);
  if (parsed.success) return parsed.data;
  throw fault(`gave an answer of another shape: ${summarizeIssues(parsed.error).slice(0, 300)}`);
}

/** The address of the next page, as a `Link` header gives it. */
export function nextLink({ headers }: HttpAnswer): string | undefined {
  return headers.get("link")?.match(/<([^<>]+)>;\s*rel="next"/)?.[1];
}
