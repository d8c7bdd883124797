import { ChevronRight, CircleCheck, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "wouter";
import { describeNeed, type Need } from "../../../../src/core/wording/needs.ts";
import type { Overview } from "../../../../src/operations/overview/index.ts";
import { useAct } from "../../api/hooks.ts";
import { inWords } from "../../ui/badge.tsx";
import { Button } from "../../ui/button.tsx";
import { Card } from "../../ui/page.tsx";
import { Empty, Failure } from "../../ui/states.tsx";
import { Ago, WithCode } from "../../ui/text.tsx";
import { useToast } from "../../ui/toast.tsx";
import { hrefOf, NEED_PLACES } from "./places.ts";

function NeedRow({ need }: { need: Need }): ReactNode {
  const { icon: Icon, note } = NEED_PLACES[need.kind];
  const detail = note ?? need.items.map(({ title }) => title).join(" · ");
  return (
    <li>
      <Link href={hrefOf(need)} className="need">
        <Icon aria-hidden size={16} />
        <span>{describeNeed(need)}</span>
        <span className="muted truncate" dir="auto">
          {detail}
        </span>
        <ChevronRight aria-hidden size={14} />
      </Link>
    </li>
  );
}

function FailedStep({ failure }: { failure: Overview["failed_steps"][number] }): ReactNode {
  const { step, subject, error, hint, retry_at } = failure;
  const retry = useAct("retry");
  const toast = useToast();
  const again = (): Promise<void> =>
    retry.mutateAsync({ subject }).then(
      () => toast({ message: "The step is due again." }),
      () => {},
    );
  return (
    <li className="failed-step">
      <TriangleAlert aria-hidden size={16} />
      <div className="grow stack tight">
        <strong>
          {inWords(step)}{" "}
          {retry_at ? (
            <>
              failed, and is tried again <Ago at={retry_at} />
            </>
          ) : (
            "is parked"
          )}
        </strong>
        <p className="said">{error}</p>
        <p className="muted">
          <WithCode text={hint} /> {subject.startsWith("t-") && <Link href={`/tasks/${subject}`}>Open the task</Link>}
        </p>
        <Failure error={retry.error} />
      </div>
      <Button busy={retry.isPending} onClick={again}>
        Retry
      </Button>
    </li>
  );
}

export function Needs({ needs, failed_steps }: Overview): ReactNode {
  return (
    <Card title="Needs you" flush>
      {needs.length + failed_steps.length === 0 ? (
        <Empty icon={CircleCheck} title="Nothing waits for you.">
          What your role can act on appears here.
        </Empty>
      ) : (
        <ul className="needs">
          {failed_steps.map((failure) => (
            <FailedStep key={`${failure.step} ${failure.subject}`} failure={failure} />
          ))}
          {needs.map((need) => (
            <NeedRow key={need.kind} need={need} />
          ))}
        </ul>
      )}
    </Card>
  );
}
