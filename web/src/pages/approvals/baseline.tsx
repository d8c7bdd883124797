import { type ReactNode, useState } from "react";
import type { ResultOf } from "../../api/client.ts";
import { useAct, useRead } from "../../api/hooks.ts";
import { Badge } from "../../ui/badge.tsx";
import { Button } from "../../ui/button.tsx";
import { Loaded } from "../../ui/states.tsx";
import { AdmissionForm } from "./admission-form.tsx";
import { BeforeAfter } from "./before-after.tsx";
import { Actions, Heading } from "./parts.tsx";
import { type QueueEntry, useDecided } from "./queue.tsx";

export type PendingBaseline = ResultOf<"baseline list">[number];

export function baselineEntry(pending: PendingBaseline): QueueEntry {
  return {
    id: `${pending.case_id}/${pending.target}`,
    title: pending.scenario ?? pending.case_id,
    note: pending.target,
    badge: <Badge>{pending.before ? "Changed" : "New"}</Badge>,
    detail: <Baseline {...pending} />,
  };
}

function Baseline({ case_id, target, scenario, reason, priority, run_id, file }: PendingBaseline): ReactNode {
  const reading = useRead("baseline list", { case_id });
  const approve = useAct("baseline approve");
  const onDecided = useDecided();
  // Keeps the run that was first shown, so that a later one does not replace the pictures while someone answers.
  const [shown, setShown] = useState<PendingBaseline>();
  const loaded = reading.data?.find((each) => each.target === target && each.run_id === run_id);
  if (!shown && loaded) setShown(loaded);
  const showLatest = async (): Promise<void> =>
    setShown((await reading.refetch()).data?.find((each) => each.target === target) ?? shown);
  return (
    <>
      <Heading title={`${scenario ?? case_id}: ${target}`} why={reason ?? "It differs from its baseline"} />
      {shown && shown.run_id !== run_id && (
        <div className="notice warn" role="status">
          <span className="grow">The case has been run again since you opened this.</span>
          <Button onClick={() => void showLatest()}>Show the latest run</Button>
        </div>
      )}
      <Loaded reading={reading}>
        {() =>
          shown && (
            <>
              <BeforeAfter {...shown} />
              <AdmissionForm
                error={approve.error}
                draft={`${case_id}/${target}`}
                priority={priority}
                onSubmit={async (answers) => {
                  await approve.mutateAsync({ case_id, target, seen: shown.state_tag, ...answers });
                  onDecided(`Approved. Commit ${file} and the record beside it.`);
                }}
              >
                <Actions
                  needs="admit"
                  errors={[approve.error]}
                  effect="If the change is wrong, mend the product instead."
                >
                  <Button type="submit" variant="primary" busy={approve.isPending}>
                    Approve baseline
                  </Button>
                </Actions>
              </AdmissionForm>
            </>
          )
        }
      </Loaded>
    </>
  );
}
