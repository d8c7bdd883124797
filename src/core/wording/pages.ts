import type { NeedKind } from "./needs.ts";

/** The dashboard's page, and its tab, where each kind of wait is dealt with. */
export const NEED_PAGES: Record<NeedKind, { href: string; tab?: string }> = {
  proposal: { href: "/approvals", tab: "decisions" },
  held: { href: "/approvals", tab: "held" },
  blocked: { href: "/tasks" },
  review: { href: "/approvals", tab: "merges" },
  merge: { href: "/approvals", tab: "merges" },
  start: { href: "/approvals", tab: "work" },
  work: { href: "/approvals", tab: "work" },
  release: { href: "/tasks" },
  reply: { href: "/approvals", tab: "replies" },
  tracker: { href: "/approvals", tab: "tracker" },
  decide: { href: "/inbox" },
  follow_up: { href: "/inbox" },
  screen: { href: "/screening" },
  case: { href: "/approvals", tab: "cases" },
  baseline: { href: "/approvals", tab: "baselines" },
  lesson: { href: "/approvals", tab: "lessons" },
};

export function pageOfNeed(kind: NeedKind): string {
  const { href, tab } = NEED_PAGES[kind];
  return tab ? `${href}?tab=${tab}` : href;
}

/** A task and a problem have a page of their own. */
export function pageOfSubject(subject: string): string | undefined {
  if (subject.startsWith("t-")) return `/tasks/${subject}`;
  return subject.startsWith("c-") ? `/problems/${subject}` : undefined;
}
