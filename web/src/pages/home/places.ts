import {
  BookOpen,
  CircleDot,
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
import { NEED_PAGES, pageOfNeed, pageOfSubject } from "../../../../src/core/wording/pages.ts";

interface Place {
  icon: LucideIcon;
  /** Said where there is no item to name. */
  note?: string;
}

/** How Home shows each kind of wait. */
export const NEED_PLACES: Record<NeedKind, Place> = {
  proposal: { icon: Scale, note: "A model wrote it" },
  held: { icon: CircleHelp, note: "It failed, or nobody knows whether it went out" },
  blocked: { icon: OctagonAlert },
  review: { icon: Eye },
  merge: { icon: GitMerge },
  start: { icon: Play },
  work: { icon: Hammer },
  release: { icon: Tag },
  reply: { icon: MessageSquare, note: "Read the exact text first" },
  tracker: { icon: CircleDot, note: "Read the exact text first" },
  decide: { icon: Inbox, note: "Ranked by who is affected, and how badly" },
  follow_up: { icon: Reply },
  screen: { icon: Funnel, note: "Each answer teaches the classifier" },
  case: { icon: FlaskConical, note: "No case judges anything until it is admitted" },
  baseline: { icon: Images, note: "A case now observes something else" },
  lesson: { icon: BookOpen, note: "Proposed changes to the project's rules" },
};

/** A lone task or problem is opened at once, rather than the list that holds it. */
export function hrefOf({ kind, count, items: [first] }: Need): string {
  // An answer may wait in a closed problem, which the inbox does not list.
  const isListed = NEED_PAGES[kind].tab || (count > 1 && kind !== "follow_up");
  return (!isListed && first && pageOfSubject(first.subject)) || pageOfNeed(kind);
}
