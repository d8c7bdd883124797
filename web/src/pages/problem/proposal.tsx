import { type ReactNode, useState } from "react";
import { count, listOf } from "../../../../src/core/text.ts";
import { useAct, useMay, useRead } from "../../api/hooks.ts";
import { Badge } from "../../ui/badge.tsx";
import { Button } from "../../ui/button.tsx";
import { NoteDialog } from "../../ui/note-dialog.tsx";
import { Card, Facts } from "../../ui/page.tsx";
import { Failure } from "../../ui/states.tsx";
import { UntrustedText } from "../../ui/text.tsx";
import { useToast } from "../../ui/toast.tsx";
import { CHOICES } from "./deciding/choices.ts";
import { lineList } from "./evidence.tsx";
import { formatReviewTrigger, type Problem } from "./problem.ts";

/** The dialog is outside the card, so that it stays open when someone else's decision removes the card. */
export function WaitingProposal({ problem: { cluster_id } }: { problem: Problem }): ReactNode {
  const waiting = useRead("proposal list", { cluster: cluster_id }).data?.at(-1);
  const [dismissing, setDismissing] = useState<string>();
  const dismiss = useAct("proposal dismiss");
  return (
    <>
      {waiting && (
        <Proposal
          key={waiting.proposal_id}
          id={waiting.proposal_id}
          onDismiss={() => setDismissing(waiting.proposal_id)}
        />
      )}
      {dismissing && (
        <NoteDialog
          title="Dismiss the proposal"
          verb="Dismiss"
          effect="The model is asked again only once the problem changes."
          draft={`dismiss.${dismissing}`}
          act={dismiss}
          run={(note) => dismiss.mutateAsync({ proposal_id: dismissing, reason: note || undefined })}
          onClose={() => setDismissing(undefined)}
        />
      )}
    </>
  );
}

/** Shows the request, which is exactly what approving would record. */
function Proposal({ id, onDismiss }: { id: string; onDismiss(): void }): ReactNode {
  const { data, error } = useRead("proposal show", { proposal_id: id });
  const approve = useAct("proposal approve");
  const mayDecide = useMay("decide");
  const toast = useToast();
  if (!data?.request) return <Failure error={error} />;
  const { request, model, proposed } = data;
  const { name, done } = CHOICES[request.decision];
  const decide = (): Promise<void> =>
    approve.mutateAsync({ proposal_id: id }).then(
      () => toast({ message: `${done}, as proposed.` }),
      ({ message }: Error) => toast({ message }),
    );
  return (
    <div className="inferred">
      <Card title="A model proposes" aside={model}>
        <Facts
          facts={{
            Decision: <Badge tone="accent">{name}</Badge>,
            Note: <UntrustedText text={request.reason} />,
            "Held because": listOf(proposed?.held ?? []),
            Goal: request.goal,
            Acceptance: lineList(request.acceptance),
            "Out of scope": lineList(request.exclude),
            Question: request.question,
            "To whom": request.owner,
            "Comes back": formatReviewTrigger({
              on: request.review_on,
              people: request.review_at_people,
              release: request.review_at_release,
            }),
            Risk: request.risk,
          }}
        />
        <details className="stack">
          <summary className="muted">The rest of its record</summary>
          <Facts
            facts={{
              Reproduced: lineList(request.reproduced),
              Inferred: lineList(request.inference),
              Missing: lineList(request.gap),
              Steps: request.steps,
              Impact: request.impact,
              "Product fit": request.product_fit,
              Cost: request.cost,
              Alternatives: lineList(request.alternative),
              Outcome: request.outcome,
              Experiment: request.experiment,
              "Stop when": request.stop_when,
              Platform: request.platform !== "any" && request.platform,
              Environment: request.environment,
              Budget: request.attempts && count(request.attempts, "attempt"),
              Rollback: request.rollback,
            }}
          />
        </details>
        {mayDecide && (
          <div className="row end form-foot">
            <span className="muted">Approving makes this decision your own.</span>
            <Button onClick={onDismiss}>Dismiss</Button>
            <Button variant="primary" busy={approve.isPending} onClick={() => void decide()}>
              Approve
            </Button>
          </div>
        )}
      </Card>
    </div>
  );
}
