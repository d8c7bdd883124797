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
export interface InboxView {
  q: string;
  sort: Sort;
  all: boolean;
  page: number;
}

const LAST_PATH = "hearsay.inbox.path";

export function parseSort(name: string | null): Sort {
  return name !== null && Object.hasOwn(SORTS, name) ? (name as Sort) : "rank";
}

export function inboxPath({ q, sort, all, page }: InboxView): string {
  const params = new URLSearchParams();
  if (q) params.set("q", q);
  if (sort !== "rank") params.set("sort", sort);
  if (all) params.set("all", "1");
  if (page > 1) params.set("page", String(page));
  return params.size > 0 ? `/inbox?${params}` : "/inbox";
}

/** The inbox with the filters that it last had, for the link back from a problem's page. */
export function lastInboxPath(): string {
  return sessionStorage.getItem(LAST_PATH) ?? "/inbox";
}

/** Changing a filter or the order goes back to the first page. */
export function useInboxView(): [InboxView, (change: Partial<InboxView>) => void] {
  const [params] = useSearchParams();
  const [, go] = useLocation();
  const page = params.get("page") ?? "";
  const view: InboxView = {
    q: params.get("q") ?? "",
    sort: parseSort(params.get("sort")),
    all: params.get("all") === "1",
    page: /^[1-9]\d{0,6}$/.test(page) ? Number(page) : 1,
  };
  const path = inboxPath(view);
  useEffect(() => sessionStorage.setItem(LAST_PATH, path), [path]);
  return [view, (change) => go(inboxPath({ ...view, page: 1, ...change }))];
}
