import type { ReactNode } from "react";
import { useAct, useMay } from "../../api/hooks.ts";
import { Button } from "../../ui/button.tsx";
import { Card } from "../../ui/page.tsx";
import { Failure } from "../../ui/states.tsx";
import type { Problem } from "./problem.ts";
import { Report } from "./report.tsx";

/** It names the answers that it shows, so that one which has come since stays unread. */
export function UnreadAnswers({ problem: { cluster_id, unread_answers } }: { problem: Problem }): ReactNode {
  const markRead = useAct("cluster mark-read");
  const mayDecide = useMay("decide");
  if (unread_answers.length === 0) return null;
  const signal_ids = unread_answers.map(({ signal_id }) => signal_id);
  const button = (
    <Button busy={markRead.isPending} onClick={() => markRead.mutate({ cluster_id, signal_ids })}>
      Mark as read
    </Button>
  );
  return (
    <Card title="Unread answers" aside={mayDecide && button} flush>
      <Failure error={markRead.error} />
      <ul className="rows reports">
        {unread_answers.map((signal) => (
          <Report key={signal.signal_id} signal={signal} isBest={false} belongs="" isTicked={false} />
        ))}
      </ul>
    </Card>
  );
}
