import type { StandInAnswer } from "../../support/stand-in.ts";

export interface Call {
  url: URL;
  /** The values of the route's `:names`. */
  params: Record<string, string>;
  /** The JSON that was sent. */
  // biome-ignore lint/suspicious/noExplicitAny: each route has its own
  input: any;
  /** Undefined without a token. */
  login: string | undefined;
}

/**
 * Handlers by method and path below the repository, such as `GET /pulls/:number`. One that returns nothing leaves the
 * request to the part before it.
 */
export type Routes = Record<string, (call: Call) => StandInAnswer | undefined>;

export const ok = (body: unknown, status = 200) => ({ status, body });
export const failure = (status: number, message: string, headers = {}) => ({ status, headers, body: { message } });
export const NOT_FOUND = failure(404, "Not Found");
export const FORBIDDEN = failure(403, "Resource not accessible by personal access token");

/** One page of a list, with a link to the next. */
export function pageOf(hub, url: URL, rows: unknown[]) {
  const { page = 1, per_page = 30 } = Object.fromEntries(url.searchParams);
  const size = Math.min(hub.pageSize, Number(per_page));
  const next = new URL(url);
  next.searchParams.set("page", String(Number(page) + 1));
  const headers = rows.length > page * size ? { link: `<${next}>; rel="next"` } : {};
  return { headers, body: rows.slice((page - 1) * size, page * size) };
}
