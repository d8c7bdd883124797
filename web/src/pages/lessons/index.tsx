import { BookOpen, FileWarning } from "lucide-react";
import type { ReactNode } from "react";
import { Link, useSearchParams } from "wouter";
import { count } from "../../../../src/core/text.ts";
import { POLL_FILES, useRead } from "../../api/hooks.ts";
import { Card, Page } from "../../ui/page.tsx";
import { Empty, Loaded } from "../../ui/states.tsx";
import { WithCode } from "../../ui/text.tsx";
import { Findings } from "./findings.tsx";
import { LessonRow } from "./lesson-row.tsx";
import "./lessons.css";

const LATEST_FINDINGS = 15;

export function LessonsPage(): ReactNode {
  const reading = useRead("lesson list", {}, POLL_FILES);
  const findings = useRead("lesson findings", { limit: LATEST_FINDINGS });
  const waiting = useRead("lesson proposals", {}).data?.length ?? 0;
  const [query, setQuery] = useSearchParams();
  const open = query.get("lesson");
  const toggle = (id: string): void => setQuery(id === open ? {} : { lesson: id }, { replace: true });
  const review = waiting > 0 && (
    <Link className="button" href="/approvals?tab=lessons">
      Review {count(waiting, "proposed change")}
    </Link>
  );
  return (
    <Page title="Lessons" actions={review}>
      <div className="columns">
        <div className="stack">
          <Loaded reading={reading}>
            {({ lessons, broken }) => (
              <>
                {broken.map(({ file, message, hint }) => (
                  <div key={file} className="notice warn">
                    <FileWarning aria-hidden size={16} />
                    <div className="grow">
                      <strong>{file} could not be read</strong>
                      <p>
                        {message} <WithCode text={hint} />
                      </p>
                    </div>
                  </div>
                ))}
                <Card
                  title="Rules"
                  aside={
                    lessons.length > 0 && `${lessons.filter(({ proven }) => proven).length} of ${lessons.length} proven`
                  }
                  flush
                >
                  {lessons.length === 0 ? (
                    <Empty icon={BookOpen} title="There is no lesson yet.">
                      <WithCode text="`hearsay lesson review` looks for mistakes in the history, and `hearsay lesson add` makes a rule of one." />
                    </Empty>
                  ) : (
                    <ul className="lessons">
                      {lessons.map((lesson) => (
                        <LessonRow
                          key={lesson.lesson_id}
                          lesson={lesson}
                          isOpen={lesson.lesson_id === open}
                          onToggle={() => toggle(lesson.lesson_id)}
                        />
                      ))}
                    </ul>
                  )}
                </Card>
              </>
            )}
          </Loaded>
        </div>
        <Card title="Latest findings" flush>
          <Loaded reading={findings}>
            {(found) =>
              found.length > 0 ? (
                <Findings findings={found} />
              ) : (
                <p className="card-body muted">No review has found anything yet.</p>
              )
            }
          </Loaded>
        </Card>
      </div>
    </Page>
  );
}
