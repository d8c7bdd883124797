import type { ReactNode } from "react";
import { count, dollars } from "../../../../src/core/text.ts";
import type { ResultOf } from "../../api/client.ts";
import { useAct, useRead } from "../../api/hooks.ts";
import { Badge, inWords } from "../../ui/badge.tsx";
import { Button } from "../../ui/button.tsx";
import { Card, Facts } from "../../ui/page.tsx";
import { Loaded } from "../../ui/states.tsx";
import { Actions, asSentence, bullets, Heading } from "./parts.tsx";
import { type QueueEntry, useDecided } from "./queue.tsx";

export type WaitingTask = ResultOf<"task waiting">[number];

export function workEntry(task: WaitingTask): QueueEntry {
  return {
    id: task.task_id,
    title: task.contract.goal,
    note: asSentence(task.why),
    badge: task.needs ? <Badge tone="accent">Start</Badge> : <Badge>By hand</Badge>,
    detail: <Work task={task} />,
  };
}

export function TaskHeading({ task }: { task: WaitingTask }): ReactNode {
  return (
    <Heading title={task.contract.goal} why={task.why} link={{ href: `/tasks/${task.task_id}`, name: "Open task" }} />
  );
}

export function NextCommand({ task }: { task: WaitingTask }): ReactNode {
  return (
    <p className="notice">
      <span>
        This waits for {task.on}. In the project's folder, run <code>{task.command}</code>
      </span>
    </p>
  );
}

function Work({ task }: { task: WaitingTask }): ReactNode {
  const { task_id, contract } = task;
  const start = useAct("task start");
  const onDecided = useDecided();
  return (
    <>
      <TaskHeading task={task} />
      <Card title="Contract" aside={<Badge>{inWords(contract.kind)}</Badge>}>
        <Facts
          facts={{
            Acceptance: bullets(contract.acceptance),
            Excluded: bullets(contract.exclusions),
            "May change": bullets(contract.delegated?.paths ?? []),
            "Written by": contract.delegated && (contract.delegated.by ?? "A model. No person has read it."),
            Platform: inWords(contract.environment.platform),
            Environment: contract.environment.notes,
            Rollback: contract.rollback,
          }}
        />
      </Card>
      <Card title="Budget">
        <Loaded reading={useRead("task show", { task_id })}>
          {({ attempts, spent_usd }) => (
            <Facts
              facts={{
                Allowed: `${count(contract.budget.attempts, "attempt")}, up to ${contract.budget.deadline} each`,
                "Used so far":
                  attempts.length === 0
                    ? "Nothing on this task"
                    : `${count(attempts.length, "attempt")} and ${dollars(spent_usd)} on this task`,
              }}
            />
          )}
        </Loaded>
      </Card>
      {task.needs === "start" ? (
        <Actions needs="decide" errors={[start.error]} effect="Agents may then work on it, within this budget.">
          <Button
            variant="primary"
            busy={start.isPending}
            onClick={() => start.mutate({ task_id }, { onSuccess: () => onDecided("Work may start.") })}
          >
            Start work
          </Button>
        </Actions>
      ) : (
        <NextCommand task={task} />
      )}
    </>
  );
}
