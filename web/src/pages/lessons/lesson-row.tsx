import { ChevronRight, CircleCheck, CircleDashed, Repeat } from "lucide-react";
import type { ReactNode } from "react";
import { count } from "../../../../src/core/text.ts";
import type { ResultOf } from "../../api/client.ts";
import { Badge, inWords } from "../../ui/badge.tsx";
import { LessonDetail } from "./lesson-detail.tsx";

interface RowProps {
  lesson: ResultOf<"lesson list">["lessons"][number];
  isOpen: boolean;
  onToggle(): void;
}

export function LessonRow({ lesson, isOpen, onToggle }: RowProps): ReactNode {
  const { rule, scope, owner, status, proven, came_back } = lesson;
  const dates = lesson.seen_on.length + lesson.waiting_dates.length;
  const about = [scope.join(", ") || "The whole project", owner, dates > 0 && `seen on ${count(dates, "date")}`];
  return (
    <li>
      <button type="button" className="lesson-row" aria-expanded={isOpen} onClick={onToggle}>
        <ChevronRight aria-hidden size={14} />
        <span className="grow stack tight">
          <strong dir="auto">{rule}</strong>
          <span className="muted">{about.filter(Boolean).join(" · ")}</span>
        </span>
        <span className="row">
          {came_back && (
            <Badge tone="warn" icon={Repeat}>
              Came back
            </Badge>
          )}
          <Badge tone={status === "standard" ? "accent" : "neutral"}>{inWords(status)}</Badge>
          <Badge tone={proven ? "good" : "neutral"} icon={proven ? CircleCheck : CircleDashed}>
            {proven ? "Proven" : "Unproven"}
          </Badge>
        </span>
      </button>
      {isOpen && <LessonDetail lesson_id={lesson.lesson_id} />}
    </li>
  );
}
