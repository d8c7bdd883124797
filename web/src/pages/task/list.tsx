import { Wrench } from "lucide-react";
import { type ReactNode, useRef, useState } from "react";
import { Link, useSearchParams } from "wouter";
import type { Task } from "../../../../src/core/records/task.ts";
import { LARGEST_PAGE } from "../../api/client.ts";
import { useRead } from "../../api/hooks.ts";
import { Badge, inWords, Status } from "../../ui/badge.tsx";
import { Button } from "../../ui/button.tsx";
import { useKeys } from "../../ui/keys.ts";
import { Page } from "../../ui/page.tsx";
import { Empty, Loaded } from "../../ui/states.tsx";
import { Ago } from "../../ui/text.tsx";
import "./task.css";

const AT_ONCE = 100;

export function TasksPage(): ReactNode {
  const showsAll = useSearchParams()[0].has("all");
  const [limit, setLimit] = useState(AT_ONCE);
  const reading = useRead("task list", { open: !showsAll, limit }, { keepPrevious: true });
  const list = useRef<HTMLUListElement>(null);
  function move(step: number): void {
    const links = [...(list.current?.querySelectorAll("a") ?? [])];
    const place = links.indexOf(document.activeElement as HTMLAnchorElement);
    links[Math.max(0, place + step)]?.focus();
  }
  useKeys({ j: () => move(1), k: () => move(-1) });
  const tabs = (
    <nav className="tabs" aria-label="Which tasks">
      <Link href="/tasks" aria-current={showsAll ? undefined : "page"}>
        Open
      </Link>
      <Link href="/tasks?all" aria-current={showsAll ? "page" : undefined}>
        All
      </Link>
    </nav>
  );
  return (
    <Page title="Tasks" actions={tabs} flush>
      <Loaded reading={reading}>
        {(tasks) =>
          tasks.length === 0 ? (
            <Empty icon={Wrench} title={showsAll ? "No tasks yet." : "No task is open."}>
              <p>
                Accepting a problem in the <Link href="/inbox">inbox</Link> makes one.
              </p>
            </Empty>
          ) : (
            <>
              <ul className="task-list" ref={list}>
                {tasks.map((task) => (
                  <TaskRow key={task.task_id} task={task} />
                ))}
              </ul>
              {tasks.length >= LARGEST_PAGE && (
                <p className="card-body muted">
                  These are the latest {LARGEST_PAGE}. <code>hearsay task list</code> gives them all.
                </p>
              )}
              {tasks.length >= limit && limit < LARGEST_PAGE && (
                <Button variant="ghost" onClick={() => setLimit(limit + AT_ONCE)}>
                  Show older tasks
                </Button>
              )}
            </>
          )
        }
      </Loaded>
    </Page>
  );
}

function TaskRow({ task }: { task: Task }): ReactNode {
  const { task_id, contract, landed, release, created_at } = task;
  return (
    <li>
      <Link href={`/tasks/${task_id}`}>
        <span>
          <TaskStatus task={task} />
        </span>
        <span className="truncate" dir="auto">
          {contract.goal}
        </span>
        <span className="muted truncate">{release ? `In ${release}` : landed && "Merged"}</span>
        <span className="muted">{inWords(contract.kind)}</span>
        <span className="muted">
          <Ago at={created_at} />
        </span>
      </Link>
    </li>
  );
}

export function TaskStatus({ task: { status } }: { task: Task }): ReactNode {
  return status === "triaged" ? <Badge>Back in triage</Badge> : <Status status={status} />;
}
