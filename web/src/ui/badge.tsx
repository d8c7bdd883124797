import { Ban, CircleCheck, CircleDashed, CircleHelp, CircleX, type LucideIcon, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import type { State } from "../../../src/core/lifecycle.ts";
import type { Kind } from "../../../src/core/records/signal.ts";

export type Tone = "neutral" | "accent" | "good" | "warn" | "bad";

interface BadgeProps {
  tone?: Tone;
  icon?: LucideIcon;
  children: ReactNode;
}

export function Badge({ tone = "neutral", icon: Icon, children }: BadgeProps): ReactNode {
  return (
    <span className={`badge ${tone}`}>
      {Icon && <Icon aria-hidden size={12} />}
      {children}
    </span>
  );
}

/** `not_run` is "Not run". */
export function inWords(name: string): string {
  return name.replaceAll("_", " ").replace(/^./, (letter) => letter.toUpperCase());
}

const VERDICT_STYLES: Record<string, [Tone, LucideIcon]> = {
  pass: ["good", CircleCheck],
  passed: ["good", CircleCheck],
  fail: ["bad", CircleX],
  failed: ["bad", CircleX],
  blocked: ["warn", Ban],
  unobserved: ["warn", CircleHelp],
  partial: ["warn", CircleHelp],
  flaky: ["warn", TriangleAlert],
  waived: ["warn", TriangleAlert],
};

/** Every verdict is shown through this, so that only a pass is green. An unknown verdict is grey. */
export function Verdict({ verdict }: { verdict: string }): ReactNode {
  const [tone, icon] = VERDICT_STYLES[verdict] ?? ["neutral", CircleDashed];
  return (
    <Badge tone={tone} icon={icon}>
      {inWords(verdict)}
    </Badge>
  );
}

const STATUS_STYLES: Partial<Record<State, [Tone, string?]>> = {
  clustered: ["neutral", "New"],
  triaged: ["neutral", "Undecided"],
  needs_evidence: ["warn"],
  escalated: ["warn"],
  accepted: ["accent"],
  claimed: ["accent"],
  implementing: ["accent"],
  review_pending: ["accent", "In review"],
  release_ready: ["accent"],
  released: ["accent"],
  verified: ["good"],
  notification_pending: ["accent", "Replies waiting"],
  notification_failed: ["bad", "Reply failed"],
  rollback_required: ["bad"],
  reopened: ["bad"],
};

export function statusName(status: State): string {
  return STATUS_STYLES[status]?.[1] ?? inWords(status);
}

export function Status({ status }: { status: State }): ReactNode {
  return <Badge tone={STATUS_STYLES[status]?.[0]}>{statusName(status)}</Badge>;
}

export const KIND_NAMES: Record<Kind, string> = {
  bug_candidate: "Bug",
  feature_request: "Request",
  question: "Question",
  other: "Other",
};
