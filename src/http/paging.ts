import { z } from "zod";
import { parseInput } from "../core/parse/schema-issues.ts";
import { asQuery, type Input } from "./input.ts";
import type { Route } from "./routes.ts";

const PAGE_SIZE = 100;
const LARGEST_PAGE = 1000;

export const Paging = z.object({
  limit: z.int().min(1, "expected 1 or more").max(LARGEST_PAGE, `expected at most ${LARGEST_PAGE}`).default(PAGE_SIZE),
  offset: z.int().min(0, "expected 0 or more").max(1e9, "expected a smaller number").default(0),
  format: z.enum(["json", "csv"]).default("json"),
});

export interface Page {
  /** The operation's result, with only this page's rows. */
  result: unknown;
  rows: object[];
  format: "json" | "csv";
  next: string | undefined;
}

/** Asks for one row more than the page holds, to learn whether another page follows. */
export async function readPage(route: Route, input: Input, read: (input: Input) => Promise<unknown>): Promise<Page> {
  const { limit, offset, format } = parseInput(Paging, { limit: route.fields.limit?.default, ...input });
  const own = Object.fromEntries(Object.entries(input).filter(([name]) => !Object.hasOwn(Paging.shape, name)));
  const { by, rows: key } = route.paging ?? {};
  const skipped = by === "offset" ? 0 : offset;
  const result = (await read({ ...own, ...(by === "offset" && { offset }), limit: skipped + limit + 1 })) as object;
  const all: object[] = key ? Reflect.get(result, key) : result;
  const rows = all.slice(skipped, skipped + limit);
  const next =
    all.length > skipped + limit ? `${route.path}?${asQuery({ ...input, limit, offset: offset + limit })}` : undefined;
  return { result: key ? { ...result, [key]: rows } : rows, rows, format, next };
}
