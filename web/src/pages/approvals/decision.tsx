import type { ReactNode } from "react";
import { count } from "../../../../src/core/text.ts";
import type { ResultOf } from "../../api/client.ts";
import { useAct, useRead } from "../../api/hooks.ts";
import { Badge, inWords } from "../../ui/badge.tsx";
import { Button } from "../../ui/button.tsx";
import { Card, Facts } from "../../ui/page.tsx";
import { Loaded } from "../../ui/states.tsx";
import { UntrustedText } from "../../ui/text.tsx";
import { problemPath } from "../problem/problem.ts";
import { Actions, asSentence, bullets, DismissButton, Heading } from "./parts.tsx";
import { type QueueEntry, useDecided } from "./queue.tsx";

type Proposal = ResultOf<"proposal show">;

export function decisionEntry({ proposal_id, title, proposed }: ResultOf<"proposal list">[number]): QueueEntry {
  return {
    id: proposal_id,
    title,
    note: proposed?.answer.reason ?? "",
    badge: proposed && <Badge>{inWords(proposed.decision)}</Badge>,
    detail: <Decision proposal_id={proposal_id} />,
  };
}

function Decision({ proposal_id }: { proposal_id: string }): ReactNode {
  const approve = useAct("proposal approve");
  const dismiss = useAct("proposal dismiss");
  const onDecided = useDecided();
  return (
    <Loaded reading={useRead("proposal show", { proposal_id })}>
      {(proposal) => (
        <>
          <Heading
            title={proposal.title}
            why={`A model (${proposal.model}) proposes to ${proposal.proposed?.decision ?? "decide on"} this`}
            link={{ href: problemPath(proposal.cluster_id), name: "Open problem" }}
          />
          <ProposalDetails {...proposal} />
          <Actions needs="decide" errors={[approve.error]} effect="The decision becomes your own.">
            <DismissButton
              proposal_id={proposal_id}
              act={dismiss}
              run={(reason) => dismiss.mutateAsync({ proposal_id, reason })}
            />
            <Button
              variant="primary"
              busy={approve.isPending}
              onClick={() => approve.mutate({ proposal_id }, { onSuccess: () => onDecided("Decision recorded.") })}
            >
              Approve decision
            </Button>
          </Actions>
        </>
      )}
    </Loaded>
  );
}

function ProposalDetails({ proposed, request }: Proposal): ReactNode {
  if (!proposed || !request) return null;
  const cautions = [...proposed.overruled, ...proposed.held];
  const { review_on, review_at_people, review_at_release, review_when } = request;
  const triggers = [
    review_on && `On ${review_on}`,
    review_at_people && `At ${count(review_at_people, "person", "people")}`,
    review_at_release && `At release: ${review_at_release}`,
    review_when,
  ];
  return (
    <>
      {cautions.length > 0 && <div className="notice warn">{bullets(cautions.map(asSentence))}</div>}
      <Card title="Decision" aside={<Badge tone="accent">{inWords(request.decision)}</Badge>}>
        <Facts
          facts={{
            Reason: request.reason,
            "Goes to": request.decision === "escalate" && request.owner,
            "Asks the reporter": request.question,
            "Comes back": bullets(triggers.flatMap((trigger) => trigger || [])),
            Impact: request.impact,
            "Product fit": request.product_fit,
            Risk: request.risk,
            Cost: request.cost,
            Alternatives: bullets(request.alternative),
          }}
        />
      </Card>
      <Card title="Evidence">
        <Facts
          facts={{
            "People said": proposed.answer.quotes.map(({ text }, place) => (
              <blockquote key={place}>
                <UntrustedText text={text} />
              </blockquote>
            )),
            Reproduced: bullets(request.reproduced) ?? <span className="muted">Nothing</span>,
            Inferred: bullets(request.inference),
            Steps: request.steps,
            Gaps: bullets(request.gap),
          }}
        />
      </Card>
      {request.decision === "accept" && (
        <Card title="Contract">
          <Facts
            facts={{
              Goal: request.goal,
              Acceptance: bullets(request.acceptance),
              Outcome: request.outcome,
              Experiment: request.experiment,
              "Stop when": request.stop_when,
              Excluded: bullets(request.exclude),
              Platform: inWords(request.platform),
              Environment: request.environment,
              Budget: request.attempts && count(request.attempts, "attempt"),
              Rollback: request.rollback,
            }}
          />
        </Card>
      )}
    </>
  );
}
