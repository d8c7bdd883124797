import { z } from "zod";
import { blocked } from "../../../core/errors.ts";
import { type HttpAnswer, nextLink, request } from "../../../system/http.ts";
import { parseSuccess, type Repo } from "./api.ts";

/** A write may take this long to show in a list. */
export const OVERLAP_MS = 3 * 60_000;
/** Asking again from a page's last time repeats the rows of that time. Past this many, the next page is cheaper. */
const MOST_REPEATS = 10;

export interface Row {
  id: number;
  updated_at: string;
}

export interface ChangedRows<T> {
  rows: T[];
  /** Where a later walk may begin, once these rows are stored. */
  resume: number | undefined;
}

/**
 * The rows changed at or after `from`, oldest first. An edit moves a row to the end and shifts the rest, so page
 * numbers lose rows: each request starts from the last time seen, and `next` is followed only when many rows share it.
 */
export async function* listChangedRows<T extends Row>(
  repo: Repo,
  path: string,
  schema: z.ZodType<T>,
  from: number | undefined,
): AsyncGenerator<ChangedRows<T>> {
  const seen = new Map<number, number>();
  /** Rows that were followed by a turned page, and where to start again should one of them prove to have moved. */
  const beforeTurn = new Map<number, number | undefined>();
  const turned = new Set<string>();
  let since = from;
  let link: string | undefined;
  let settled: number | undefined;

  for (;;) {
    const query = { sort: "updated", direction: "asc", per_page: 100, since: inSeconds(since) };
    const answer: HttpAnswer = await request(repo.service, link ?? path, link ? {} : { query });
    const rows = parseSuccess(repo, z.array(schema), answer);
    const next = nextLink(answer);
    const fresh = rows.filter((row) => seen.get(row.id) !== updatedTime(row));
    for (const row of fresh) seen.set(row.id, updatedTime(row));

    const moved = fresh.filter(({ id }) => beforeTurn.has(id)).map(({ id }) => beforeTurn.get(id) ?? 0);
    if (moved.length > 0) {
      yield { rows: fresh, resume: undefined };
      for (const { id } of fresh) beforeTurn.delete(id);
      [since, link] = [Math.min(...moved) || undefined, undefined];
      turned.clear();
      continue;
    }

    const last = rows.length > 0 ? Math.max(...rows.map(updatedTime)) : undefined;
    const tied = rows.filter((row) => updatedTime(row) === last).length;
    settled ??= serverTime(answer, last) - OVERLAP_MS;
    // If the last pages all have one time, resume a second later. Otherwise every run would read them again.
    const step = !next && link ? 1000 : 0;
    yield { rows: fresh, resume: last === undefined ? undefined : Math.min(last + step, settled) };
    if (!next) return;

    if (last !== undefined && last > (since ?? 0) && tied < rows.length && tied <= MOST_REPEATS) {
      [since, link] = [last, undefined];
      continue;
    }
    if (turned.has(next)) throw pagingLoopError(repo);
    turned.add(next);
    for (const { id } of rows) beforeTurn.set(id, since);
    link = next;
  }
}

/** The answer for `path`, and then for each page that it links to. */
export async function* linkedPages(repo: Repo, path: string): AsyncGenerator<HttpAnswer> {
  const used = new Set<string>();
  for (let link: string | undefined = path; link; ) {
    if (used.has(link)) throw pagingLoopError(repo);
    used.add(link);
    const answer = await request(repo.service, link);
    yield answer;
    link = nextLink(answer);
  }
}

export function pagingLoopError({ scope }: Repo): Error {
  return blocked(
    "no_progress",
    `The pages of ${scope} go round in a circle.`,
    "Check api_url, and any proxy before it.",
  );
}

function updatedTime({ updated_at }: Row): number {
  return Date.parse(updated_at);
}

function serverTime({ headers }: HttpAnswer, fallback: number | undefined): number {
  return Date.parse(headers.get("date") ?? "") || (fallback ?? OVERLAP_MS);
}

export function inSeconds(time: number | undefined): string | undefined {
  return time === undefined ? undefined : `${new Date(time).toISOString().slice(0, 19)}Z`;
}

/** A stored cursor or a `since`, in milliseconds. */
export function parseTime(value: unknown): number | undefined {
  return (typeof value === "string" && Date.parse(value)) || undefined;
}
