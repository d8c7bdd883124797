import { RotateCcw } from "lucide-react";
import { type ReactNode, useEffect, useRef, useState } from "react";
import { useLocation } from "wouter";
import { canMove } from "../../../../src/core/lifecycle.ts";
import { useAct, useMay } from "../../api/hooks.ts";
import { Button } from "../../ui/button.tsx";
import { useDraft } from "../../ui/form.tsx";
import { NoteDialog } from "../../ui/note-dialog.tsx";
import { Card, Facts } from "../../ui/page.tsx";
import { Ago, UntrustedText } from "../../ui/text.tsx";
import { CHOICES, isChoice } from "./deciding/choices.ts";
import { DecisionForm } from "./deciding/decision-form.tsx";
import { DuplicateDialog } from "./deciding/duplicate.tsx";
import { type TriageAction, TriageButtons } from "./deciding/triage-buttons.tsx";
import { OpenIssueButton } from "./open-issue.tsx";
import { canBeDecided, formatReviewTrigger, type Problem, problemPath } from "./problem.ts";

/** The latest decision, and the form for a new one. An open form stays open even if the problem changes meanwhile. */
export function Decision({ id, problem }: { id: string; problem: Problem }): ReactNode {
  const { cluster_id, status } = problem;
  const [choice, setChoice] = useDraft(`choice.${id}`);
  const [dialog, setDialog] = useState<"duplicate" | "reopen">();
  const [, go] = useLocation();
  const mayDecide = useMay("decide");
  const reopen = useAct("cluster reopen");
  const body = useRef<HTMLDivElement>(null);
  const isWriting = isChoice(choice);
  useEffect(() => {
    if (isWriting) body.current?.querySelector("textarea")?.focus();
  }, [isWriting]);

  const start = (verb: TriageAction): void => (verb === "duplicate" ? setDialog(verb) : setChoice(verb));
  const leave = (): void => setChoice("");
  const latest = problem.decisions.findLast((made) => made.cluster_id === cluster_id);
  const others = (["investigate", "escalate", "close"] as const).filter((each) =>
    each === "close" ? canMove(status, "closed") : canBeDecided(status),
  );
  return (
    <Card title="Decision">
      <div className="stack" ref={body}>
        {latest && <LatestDecision decision={latest} />}
        {isWriting ? (
          <DecisionForm
            problems={[problem]}
            current={problem}
            choice={choice}
            onChoice={setChoice}
            onCancel={leave}
            onDone={leave}
          />
        ) : (
          <div className="row">
            {canBeDecided(status) && <TriageButtons onVerb={start} />}
            {mayDecide && canMove(status, "reopened") && (
              <Button icon={RotateCcw} onClick={() => setDialog("reopen")}>
                Reopen
              </Button>
            )}
            {mayDecide &&
              others.map((each) => (
                <Button key={each} variant={canBeDecided(status) ? "ghost" : "plain"} onClick={() => start(each)}>
                  {CHOICES[each].name}
                </Button>
              ))}
            <OpenIssueButton problem={problem} />
          </div>
        )}
      </div>
      {dialog === "duplicate" && (
        <DuplicateDialog
          problems={[problem]}
          onCancel={() => setDialog(undefined)}
          onDone={(survivor) => {
            setDialog(undefined);
            go(problemPath(survivor));
          }}
        />
      )}
      {dialog === "reopen" && (
        <NoteDialog
          title="Reopen the problem"
          verb="Reopen"
          effect="It returns to the inbox."
          draft={`reopen.${id}`}
          required
          act={reopen}
          run={(reason) => reopen.mutateAsync({ cluster_id, reason })}
          onClose={() => setDialog(undefined)}
        />
      )}
    </Card>
  );
}

function LatestDecision({ decision }: { decision: Problem["decisions"][number] }): ReactNode {
  const { decided_by, decided_at, owner, review_trigger, assessment } = decision;
  return (
    <Facts
      facts={{
        [CHOICES[decision.decision].done]: (
          <>
            by {decided_by}, <Ago at={decided_at} />
            {assessment.drafted && `; drafted by ${assessment.drafted.model}`}
          </>
        ),
        Note: <UntrustedText text={decision.reason} />,
        "For the reporter": assessment.tell_reporter && <UntrustedText text={assessment.tell_reporter} />,
        Owner: owner !== decided_by && owner,
        "Comes back": formatReviewTrigger(review_trigger),
      }}
    />
  );
}
