import { type ReactNode, useState } from "react";
import type { ResultOf } from "../../api/client.ts";
import { useAct, useRead } from "../../api/hooks.ts";
import { Badge } from "../../ui/badge.tsx";
import { Button } from "../../ui/button.tsx";
import { Loaded } from "../../ui/states.tsx";
import { BeforeAfter } from "./before-after.tsx";
import { Gate } from "./gate.tsx";
import { Actions, Heading } from "./parts.tsx";
import { type Entry, useSettle } from "./queue.tsx";

export type Pending = ResultOf<"baseline list">[number];

export function baselineEntry(pending: Pending): Entry {
  return {
    id: `${pending.case_id}/${pending.target}`,
    title: pending.scenario ?? pending.case_id,
    note: pending.target,
    badge: <Badge>{pending.before ? "Changed" : "New"}</Badge>,
    detail: <Baseline {...pending} />,
  };
}

function Baseline({ case_id, target, scenario, reason, priority, run_id, file }: Pending): ReactNode {
  const reading = useRead("baseline list", { case_id });
  const approve = useAct("baseline approve");
  const settle = useSettle();
  // A later run must not change the pictures under the eyes of someone who is answering for them.
  const [shown, setShown] = useState<Pending>();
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
              <Gate
                draft={`${case_id}/${target}`}
                priority={priority}
                onSubmit={async (answers) => {
                  await approve.mutateAsync({ case_id, target, seen: shown.state_tag, ...answers });
                  settle(`Approved. Commit ${file} and the record beside it.`);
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
              </Gate>
            </>
          )
        }
      </Loaded>
    </>
  );
}
