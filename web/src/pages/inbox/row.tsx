import { Bug, CircleDot, CircleHelp, Lightbulb, type LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "wouter";
import { Badge, inWords, KIND_NAMES, Status } from "../../ui/badge.tsx";
import { Ago } from "../../ui/text.tsx";
import { Trend } from "../../ui/trend.tsx";
import { problemPath } from "../problem/problem.ts";
import type { Row } from "./rows.ts";

const KIND_ICONS: Record<Row["kind"], LucideIcon> = {
  bug_candidate: Bug,
  feature_request: Lightbulb,
  question: CircleHelp,
  other: CircleDot,
};

interface RowProps {
  row: Row;
  isCurrent: boolean;
  isSelected: boolean;
  onPoint(): void;
  onToggle(): void;
  onOpen(): void;
}

export function ProblemRow({ row, isCurrent, isSelected, onPoint, onToggle, onOpen }: RowProps): ReactNode {
  const { title, kind, critical, status, isGone } = row;
  const Icon = KIND_ICONS[kind];
  return (
    // Not onFocus: a dialog that closes hands the focus back to the problem that has just been decided.
    <li
      className={isGone ? "inbox-row gone" : "inbox-row"}
      aria-current={isCurrent}
      onClick={onPoint}
      onKeyUp={({ key }) => key === "Tab" && onPoint()}
    >
      <input type="checkbox" aria-label={`Select ${title}`} checked={isSelected} onChange={onToggle} />
      <Icon className="muted" size={15} role="img" aria-label={KIND_NAMES[kind]} />
      <div className="grow">
        <div className="inbox-title">
          <Link href={problemPath(row.cluster_id)} className="truncate" dir="auto" onClick={onOpen}>
            {title}
          </Link>
          {critical && <Badge tone="bad">{inWords(critical)}</Badge>}
          {isGone ? (
            <Badge tone="warn">No longer in this list</Badge>
          ) : (
            status !== "clustered" && <Status status={status} />
          )}
        </div>
        <p className="muted truncate inbox-why">{row.why.replaceAll("; ", " · ")}</p>
      </div>
      <span className="muted truncate inbox-sources">{row.sources.map(({ source }) => source).join(", ")}</span>
      <Trend weeks={row.trend} width={72} />
      <span className="muted number inbox-seen">
        <Ago at={row.last_seen} />
      </span>
    </li>
  );
}
