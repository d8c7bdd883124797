import type { ReactNode } from "react";
import { Link } from "wouter";
import type { LessonFinding } from "../../../../src/core/records/lesson.ts";
import { Badge } from "../../ui/badge.tsx";
import { Ago } from "../../ui/text.tsx";

const KINDS: Record<LessonFinding["kind"], string> = {
  rework: "Rework",
  bad_merge: "Should not have merged",
  missing_validation: "Missing validation",
  done_right: "Done right",
};

export function Findings({ findings }: { findings: Array<LessonFinding & { lessons: string[] }> }): ReactNode {
  return (
    <ul className="rows">
      {findings.map(({ finding_id, kind, summary, happened_at, lessons }) => (
        <li key={finding_id} className="stack tight">
          <div className="row muted">
            <span className="grow">
              <Badge tone={kind === "done_right" ? "good" : "neutral"}>{KINDS[kind]}</Badge>
            </span>
            <Ago at={happened_at} />
          </div>
          <p dir="auto">{summary}</p>
          {lessons.map((lesson) => (
            <p key={lesson} className="muted">
              Lesson: <Link href={`/lessons?${new URLSearchParams({ lesson })}`}>{lesson}</Link>
            </p>
          ))}
        </li>
      ))}
    </ul>
  );
}
