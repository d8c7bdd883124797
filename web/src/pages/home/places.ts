import {
  BookOpen,
  CircleHelp,
  Eye,
  FlaskConical,
  Funnel,
  GitMerge,
  Hammer,
  Images,
  Inbox,
  type LucideIcon,
  MessageSquare,
  OctagonAlert,
  Play,
  Reply,
  Scale,
  Tag,
} from "lucide-react";
import type { Need, NeedKind } from "../../../../src/core/wording/needs.ts";

interface Place {
  href: string;
  tab?: string;
  icon: LucideIcon;
  /** Said where there is no item to name. */
  note?: string;
}

/** Where each kind of wait is dealt with. The sidebar counts it under that page. */
export const NEED_PLACES: Record<NeedKind, Place> = {
  proposal: { href: "/approvals", tab: "decisions", icon: Scale, note: "A model wrote it" },
  held: { href: "/approvals", tab: "held", icon: CircleHelp, note: "It failed, or nobody knows whether it went out" },
  blocked: { href: "/tasks", icon: OctagonAlert },
  review: { href: "/approvals", tab: "merges", icon: Eye },
  merge: { href: "/approvals", tab: "merges", icon: GitMerge },
  start: { href: "/approvals", tab: "work", icon: Play },
  work: { href: "/approvals", tab: "work", icon: Hammer },
  release: { href: "/tasks", icon: Tag },
  reply: { href: "/approvals", tab: "replies", icon: MessageSquare, note: "Read the exact text first" },
  decide: { href: "/inbox", icon: Inbox, note: "Ranked by who is affected, and how badly" },
  follow_up: { href: "/inbox", icon: Reply },
  screen: { href: "/screening", icon: Funnel, note: "Each answer teaches the classifier" },
  case: { href: "/approvals", tab: "cases", icon: FlaskConical, note: "No case judges anything until it is admitted" },
  baseline: { href: "/approvals", tab: "baselines", icon: Images, note: "A case now observes something else" },
  lesson: { href: "/approvals", tab: "lessons", icon: BookOpen, note: "Proposed changes to the project's rules" },
};

/** A lone task or problem is opened at once, rather than the list that holds it. */
export function hrefOf({ kind, count, items: [first] }: Need): string {
  const { href, tab } = NEED_PLACES[kind];
  if (tab) return `${href}?tab=${tab}`;
  // An answer may wait in a closed problem, which the inbox does not list.
  if ((count > 1 && kind !== "follow_up") || !first) return href;
  if (first.subject.startsWith("t-")) return `/tasks/${first.subject}`;
  return first.subject.startsWith("c-") ? `/problems/${first.subject}` : href;
}
