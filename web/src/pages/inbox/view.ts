import { useEffect } from "react";
import { useLocation, useSearchParams } from "wouter";
import type { InputOf } from "../../api/client.ts";

type Sort = NonNullable<InputOf<"inbox">["sort"]>;

export const SORTS: Record<Sort, string> = {
  rank: "By rank",
  recent: "Last seen",
  newest: "Newest",
  oldest: "Oldest",
  people: "Most people",
};

/** What the inbox shows. It lives in the URL, so that it can be shared. */
export interface View {
  q: string;
  sort: Sort;
  all: boolean;
  page: number;
}

const LAST_PATH = "hearsay.inbox.path";

export function sortOf(name: string | null): Sort {
  return name !== null && Object.hasOwn(SORTS, name) ? (name as Sort) : "rank";
}

export function pathOf({ q, sort, all, page }: View): string {
  const params = new URLSearchParams();
  if (q) params.set("q", q);
  if (sort !== "rank") params.set("sort", sort);
  if (all) params.set("all", "1");
  if (page > 1) params.set("page", String(page));
  return params.size > 0 ? `/inbox?${params}` : "/inbox";
}

/** Where a problem's page leads back to. */
export function lastInboxPath(): string {
  return sessionStorage.getItem(LAST_PATH) ?? "/inbox";
}

/** Any change but that of the page starts again from the first. */
export function useView(): [View, (change: Partial<View>) => void] {
  const [params] = useSearchParams();
  const [, go] = useLocation();
  const page = params.get("page") ?? "";
  const view: View = {
    q: params.get("q") ?? "",
    sort: sortOf(params.get("sort")),
    all: params.get("all") === "1",
    page: /^[1-9]\d{0,6}$/.test(page) ? Number(page) : 1,
  };
  const path = pathOf(view);
  useEffect(() => sessionStorage.setItem(LAST_PATH, path), [path]);
  return [view, (change) => go(pathOf({ ...view, page: 1, ...change }))];
}
