import { z } from "zod";
import { blocked } from "../../../core/errors.ts";
import { parseAnswer } from "../../../system/http.ts";
import { serverTime } from "../../forges/repository-api.ts";
import { getInRepository, type Site } from "./api.ts";

/** Gitea's default limit. A site may serve fewer rows. */
const PAGE_SIZE = 50;

export interface Listing<Row> {
  path: string;
  query?: Record<string, string>;
  row: z.ZodType<Row>;
}

interface Page<Row> {
  rows: Row[];
  total: number;
  time: string;
}

/**
 * Every row that has changed since then, a page at a time; a row may come twice. Gitea pages only by number, so a
 * long list is first cut off at the present. From then on it can only shrink, which its total shows.
 */
export async function* changedSince<Row extends { id: number }>(
  site: Site,
  listing: Listing<Row>,
  since: string | undefined,
): AsyncGenerator<Row[]> {
  const first = await fetchPage(site, listing, { since, page: 1 });
  yield first.rows;
  if (first.rows.length >= first.total) return;

  const before = first.time;
  yield* listWindow(site, listing, { since, before }, first.rows.length);
  // One page of what changed during the listing. The next run reads the rest.
  yield (await fetchPage(site, listing, { since: before, page: 1 })).rows;
}

async function* listWindow<Row extends { id: number }>(
  site: Site,
  listing: Listing<Row>,
  window: { since: string | undefined; before: string },
  size: number,
): AsyncGenerator<Row[]> {
  const seen = new Set<number>();
  const totals: number[] = [];
  for (let page = 1; size > 0; ) {
    const { rows, total } = await fetchPage(site, listing, { ...window, page });
    yield rows.filter(({ id }) => !seen.has(id));
    for (const { id } of rows) seen.add(id);
    const left = (totals.at(-1) ?? total) - total;
    totals.push(total);
    // Each row that has left may have moved an unread one onto a page that is behind us.
    if (left > 0) page = Math.max(1, page - Math.ceil(left / size));
    else if (page * size < total && rows.length > 0) page++;
    else if (seen.size >= Math.min(total, totals[0] ?? total)) return;
    else break;
  }
  throw blocked(
    "no_progress",
    `${site.scope}${listing.path} lists fewer rows than it counts.`,
    "Check that no proxy caches the API or drops its query.",
  );
}

async function fetchPage<Row>(
  site: Site,
  { path, query, row }: Listing<Row>,
  place: { since: string | undefined; before?: string; page: number },
): Promise<Page<Row>> {
  const answer = await getInRepository(site, path, { ...query, ...place, limit: PAGE_SIZE });
  const rows = parseAnswer(z.array(row), answer);
  const total = Number(answer.headers.get("x-total-count") ?? Number.NaN);
  if (Number.isInteger(total)) return { rows, total, time: serverTime(answer) };
  throw blocked("unexpected_answer", `${answer.url.host} sent no X-Total-Count header.`, "Let its proxy pass it on.");
}
