import { ShieldAlert } from "lucide-react";
import type { ReactNode } from "react";
import { listOf } from "../../../../src/core/text.ts";
import type { ResultOf } from "../../api/client.ts";
import { useAct } from "../../api/hooks.ts";
import { Badge, inWords } from "../../ui/badge.tsx";
import { Button } from "../../ui/button.tsx";
import { Diff } from "../../ui/diff.tsx";
import { Card, Facts } from "../../ui/page.tsx";
import { Ago, OutsideLink } from "../../ui/text.tsx";
import { Actions, bullets, DismissButton, Heading } from "./parts.tsx";
import { type QueueEntry, useDecided } from "./queue.tsx";

type Proposal = ResultOf<"lesson proposals">[number];

const TITLES: Record<Proposal["kind"], string> = {
  add: "Add a lesson",
  sighting: "Record that a mistake came back",
  promote: "Make a lesson a standard",
  merge: "Merge lessons",
  narrow: "Narrow a lesson",
  retire: "Retire a lesson",
};

export function lessonEntry(proposal: Proposal): QueueEntry {
  return {
    id: proposal.proposal_id,
    title: proposal.lesson_id,
    note: proposal.summary,
    badge: <Badge tone={proposal.needs_owner.length > 0 ? "warn" : "neutral"}>{inWords(proposal.kind)}</Badge>,
    detail: <LessonDiff {...proposal} />,
  };
}

function LessonDiff(proposal: Proposal): ReactNode {
  const { proposal_id, lesson_id, kind, needs_owner, changed, offered } = proposal;
  const apply = useAct("lesson apply");
  const dismiss = useAct("lesson dismiss");
  const onDecided = useDecided();
  const ids = [proposal_id];
  const applied = ({ files }: ResultOf<"lesson apply">): void =>
    onDecided(files.length > 0 ? `Applied. Commit ${listOf(files)}.` : "It was applied already.");
  return (
    <>
      <Heading
        title={TITLES[kind]}
        why={proposal.summary}
        link={
          kind === "add"
            ? undefined
            : { href: `/lessons?${new URLSearchParams({ lesson: lesson_id })}`, name: "Open lesson" }
        }
      />
      {needs_owner.length > 0 && (
        <div className="notice warn">
          <ShieldAlert aria-hidden size={16} />
          <span>
            This is for {proposal.owner} to decide, because it {listOf(needs_owner)}.
          </span>
        </div>
      )}
      <Card title="Proposal">
        <Facts
          facts={{
            Lesson: lesson_id,
            "Affected cases": bullets(proposal.cases) ?? "None",
            Proposed: (
              <>
                By {proposal.proposed_by}, <Ago at={proposal.proposed_at} />
              </>
            ),
            "Offered as": offered && <OutsideLink href={offered}>{offered}</OutsideLink>,
            "Changed since": bullets(changed),
          }}
        />
      </Card>
      <Card title="Changes" flush>
        <Diff patch={proposal.diff} />
      </Card>
      <Actions needs="apply_lessons" errors={[apply.error]} effect="It is written to the checkout, for you to commit.">
        <DismissButton proposal_id={proposal_id} act={dismiss} run={(reason) => dismiss.mutateAsync({ ids, reason })} />
        <Button variant="primary" busy={apply.isPending} onClick={() => apply.mutate({ ids }, { onSuccess: applied })}>
          Apply
        </Button>
      </Actions>
    </>
  );
}
