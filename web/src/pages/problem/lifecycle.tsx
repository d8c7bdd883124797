import { Undo2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import { INBOX_STATES, SET_ASIDE_STATES, type State, statesFrom } from "../../../../src/core/lifecycle.ts";
import { useMay } from "../../api/hooks.ts";
import { statusName } from "../../ui/badge.tsx";
import { Button } from "../../ui/button.tsx";
import { Card } from "../../ui/page.tsx";
import { Ago, UntrustedText } from "../../ui/text.tsx";
import { useUndoRegrouping } from "./deciding/undo.ts";
import type { Problem } from "./problem.ts";
import { buildTimeline } from "./timeline.ts";

const EVENTS_SHOWN = 6;
const STAGES: ReadonlyArray<[string, readonly State[]]> = [
  ["Triage", [...INBOX_STATES, ...SET_ASIDE_STATES]],
  ["Fix", statesFrom("accepted", "implementing")],
  ["Review", ["review_pending"]],
  ["Release", ["release_ready", "released"]],
  ["Verified", ["verified"]],
  ["Replies", statesFrom("notification_pending", "notified")],
  ["Closed", ["closed"]],
];

/** A stage is done only if the problem passed through it since its latest triage. Otherwise it shows as skipped. */
export function Lifecycle({ problem: { status, history } }: { problem: Problem }): ReactNode {
  const round = history.slice(
    Math.max(
      0,
      history.findLastIndex(({ to }) => INBOX_STATES.includes(to)),
    ),
  );
  const here = STAGES.findIndex(([, states]) => states.includes(status));
  return (
    <ol className="stages" aria-label="Lifecycle">
      {STAGES.map(([name, states], place) => {
        const isPassed = place < here && (place === 0 || round.some(({ to }) => states.includes(to)));
        const note = place === here ? statusName(status) : isPassed ? "done" : place < here ? "skipped" : "to come";
        return (
          <li key={name} className={isPassed ? "passed" : undefined} aria-current={place === here ? "step" : undefined}>
            <span className="stage-name">{name}</span>
            <span className="visually-hidden">: {note}</span>
          </li>
        );
      })}
    </ol>
  );
}

export function History({ problem }: { problem: Problem }): ReactNode {
  const { cluster_id, undoable } = problem;
  const [showsAll, setShowsAll] = useState(false);
  const [isUndoing, setUndoing] = useState(false);
  const mayUndo = useMay("group");
  const undo = useUndoRegrouping();
  const events = buildTimeline(problem);

  async function undoRegrouping(): Promise<void> {
    setUndoing(true);
    await undo(cluster_id);
    setUndoing(false);
  }

  const undoButton = mayUndo && undoable && (
    <Button variant="ghost" icon={Undo2} busy={isUndoing} onClick={() => void undoRegrouping()}>
      Undo the {undoable}
    </Button>
  );
  return (
    <Card title="History" aside={undoButton}>
      <ol className="timeline">
        {events.slice(0, showsAll ? undefined : EVENTS_SHOWN).map(({ actor, what, reason, at }, place) => (
          <li key={events.length - place}>
            <p>
              <strong>{actor}</strong> {what}{" "}
              <span className="muted">
                <Ago at={at} />
              </span>
            </p>
            {reason && (
              <div className="muted">
                <UntrustedText text={reason} />
              </div>
            )}
          </li>
        ))}
        {events.length === 0 && (
          <li>
            Put in the inbox{" "}
            <span className="muted">
              <Ago at={problem.created_at} />
            </span>
          </li>
        )}
      </ol>
      {events.length > EVENTS_SHOWN && (
        <button type="button" className="unfold" aria-expanded={showsAll} onClick={() => setShowsAll(!showsAll)}>
          {showsAll ? "Show less" : `Show all ${events.length}`}
        </button>
      )}
    </Card>
  );
}
