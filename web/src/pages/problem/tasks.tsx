import type { ReactNode } from "react";
import { Link } from "wouter";
import { useRead } from "../../api/hooks.ts";
import { Badge, Status } from "../../ui/badge.tsx";
import { Card } from "../../ui/page.tsx";
import type { Problem } from "./problem.ts";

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

export function Tasks({ problem: { task_ids } }: { problem: Problem }): ReactNode {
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
