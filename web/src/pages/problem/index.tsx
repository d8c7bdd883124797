import { type ReactNode, useState } from "react";
import { Link } from "wouter";
import { oneLine } from "../../../../src/core/text.ts";
import { useRead } from "../../api/hooks.ts";
import { Badge, Status } from "../../ui/badge.tsx";
import { Card, Page } from "../../ui/page.tsx";
import { Loaded } from "../../ui/states.tsx";
import { lastInboxPath } from "../inbox/view.ts";
import { Decision } from "./decision.tsx";
import { Details } from "./details.tsx";
import { Inferred, Reproduced } from "./evidence.tsx";
import { History, Lifecycle } from "./lifecycle.tsx";
import { Matches } from "./matches.tsx";
import type { Problem } from "./problem.ts";
import { WaitingProposal } from "./proposal.tsx";
import { REPORTS_PER_PAGE, Reports } from "./reports.tsx";
import { UnreadAnswers } from "./unread-answers.tsx";

import "./problem.css";

export function ProblemPage({ id }: { id: string }): ReactNode {
  const [offset, setOffset] = useState(0);
  const reading = useRead("cluster show", { cluster_id: id, limit: REPORTS_PER_PAGE, offset }, { keepPrevious: true });
  const { data } = reading;
  return (
    <Page
      title={data ? oneLine(data.title, 160) : "Problem"}
      parent={{ href: lastInboxPath(), name: "Inbox" }}
      actions={data && <Status status={data.status} />}
    >
      <Loaded reading={reading}>
        {(problem) => (
          <>
            <Lifecycle problem={problem} />
            <div className="columns">
              <div className="stack">
                <UnreadAnswers problem={problem} />
                <Decision id={id} problem={problem} />
                <WaitingProposal problem={problem} />
                <div className="halves">
                  <Reproduced problem={problem} />
                  <Inferred problem={problem} />
                </div>
                <Reports problem={problem} offset={offset} onOffset={setOffset} />
              </div>
              <div className="stack">
                <Details problem={problem} />
                <Tasks problem={problem} />
                <Matches problem={problem} />
                <History problem={problem} />
              </div>
            </div>
          </>
        )}
      </Loaded>
    </Page>
  );
}

function TaskRow({ task_id }: { task_id: string }): ReactNode {
  const task = useRead("task show", { task_id }).data;
  return (
    <li className="row">
      <Link href={`/tasks/${task_id}`} className="grow related" dir="auto">
        {task?.contract.goal ?? task_id}
      </Link>
      {task && (task.ended_at ? <Badge>Ended</Badge> : <Status status={task.status} />)}
    </li>
  );
}

function Tasks({ problem: { task_ids } }: { problem: Problem }): ReactNode {
  if (task_ids.length === 0) return null;
  return (
    <Card title="Tasks" flush>
      <ul className="rows">
        {task_ids.toReversed().map((task_id) => (
          <TaskRow key={task_id} task_id={task_id} />
        ))}
      </ul>
    </Card>
  );
}
