import type { ReactNode } from "react";
import { Link } from "wouter";
import type { LessonEvidence } from "../../../../src/core/records/lesson.ts";
import { count, shortCommit } from "../../../../src/core/text.ts";
import { useRead } from "../../api/hooks.ts";
import { Facts } from "../../ui/page.tsx";
import { Loaded } from "../../ui/states.tsx";
import { Ago, OutsideLink, WithCode } from "../../ui/text.tsx";

/** One value of a lesson's evidence: a commit, a task, a URL or plain text. */
function Reference({ to }: { to: string }): ReactNode {
  if (/^[\da-f]{7,64}$/.test(to)) return <code>{shortCommit(to)}</code>;
  if (/^t-[\da-z]{10}$/.test(to)) return <Link href={`/tasks/${to}`}>task {to}</Link>;
  return <OutsideLink href={to}>{to}</OutsideLink>;
}

function Evidence({ issue, faulty, failing_run, fix, passing_run }: LessonEvidence): ReactNode {
  const parts = {
    Failure: issue,
    "Made in": faulty,
    "Failing run": failing_run,
    "Fixed in": fix,
    "Passing run": passing_run,
  };
  return (
    <div className="lesson-evidence">
      {Object.entries(parts).map(
        ([name, to]) =>
          to && (
            <p key={name}>
              <span className="muted">{name}</span> <Reference to={to} />
            </p>
          ),
      )}
    </div>
  );
}

export function LessonDetail({ lesson_id }: { lesson_id: string }): ReactNode {
  return (
    <div className="lesson-detail">
      <Loaded reading={useRead("lesson show", { lesson_id })}>
        {({ came_back, recurrences, evidence, given_to, ...lesson }) => (
          <Facts
            facts={{
              Why: lesson.reason,
              Check: lesson.verification && <code>{lesson.verification}</code>,
              Proof: <WithCode text={lesson.proof_note} />,
              Evidence:
                evidence.length > 0 ? evidence.map((each, place) => <Evidence key={place} {...each} />) : "None",
              "Done right": lesson.done_right,
              "Seen on": [
                ...lesson.seen_on,
                ...lesson.waiting_dates.map((date) => `${date} (not in the file yet)`),
              ].join(", "),
              "Came back": (
                <>
                  {!came_back && "Not since the lesson was made."}
                  {came_back &&
                    (recurrences.length > 0
                      ? `${count(recurrences.length, "time")}.`
                      : "Yes, on the later dates above.")}
                  {recurrences.slice(-5).map(({ finding_id, summary, happened_at }) => (
                    <p key={finding_id} className="muted">
                      <Ago at={happened_at} />: {summary}
                    </p>
                  ))}
                </>
              ),
              "Given out":
                given_to.length > 0 ? `${count(given_to.length, "time")}, to a triager, worker or reviewer` : "Not yet",
              File: <code>{lesson.file}</code>,
            }}
          />
        )}
      </Loaded>
    </div>
  );
}
