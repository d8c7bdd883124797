import type { ReactNode } from "react";
import { Link } from "wouter";
import type { Move } from "../../../../src/core/records/cluster.ts";
import type { Contract } from "../../../../src/core/records/task.ts";
import { count, listOf } from "../../../../src/core/text.ts";
import { Badge, inWords, statusName } from "../../ui/badge.tsx";
import { Card, Facts } from "../../ui/page.tsx";
import { Ago, OutsideLink, UntrustedText } from "../../ui/text.tsx";
import { TaskStatus } from "./list.tsx";
import { type TaskView, who } from "./words.ts";

function Points({ name, points }: { name: string; points: string[] }): ReactNode {
  if (points.length === 0) return null;
  return (
    <div className="stack tight">
      <h3 className="muted task-small">{name}</h3>
      <ul className="task-points">
        {points.map((point, place) => (
          <li key={place}>
            <UntrustedText text={point} />
          </li>
        ))}
      </ul>
    </div>
  );
}

export function ContractCard({ contract }: { contract: Contract }): ReactNode {
  const { kind, acceptance, exclusions, environment, budget, rollback, delegated } = contract;
  return (
    <Card title="Contract" aside={inWords(kind)}>
      <Points name="Done when" points={acceptance} />
      <Points name="Out of scope" points={exclusions} />
      <Facts
        facts={{
          Environment: [environment.platform !== "any" && environment.platform, environment.notes]
            .filter(Boolean)
            .join(", "),
          Budget: `${count(budget.attempts, "attempt")} of ${budget.deadline}`,
          Rollback: rollback,
          Delegated:
            delegated &&
            `Accepted by ${delegated.by ?? "a model"}${delegated.paths ? `, within ${listOf(delegated.paths)}` : ""}`,
        }}
      />
    </Card>
  );
}

export function Details({ task }: { task: TaskView }): ReactNode {
  const { task_id, cluster_id, created_at, started_by, pull_request: pull } = task;
  return (
    <Card title="Details">
      <Facts
        facts={{
          Status: <TaskStatus task={task} />,
          Problem: (
            <p>
              <Link href={`/problems/${cluster_id}`}>What people reported</Link>
            </p>
          ),
          Accepted: <Ago at={created_at} />,
          "Started by": started_by && who(started_by),
          "Pull request": pull?.number && (
            <>
              <OutsideLink href={pull.url}>#{pull.number}</OutsideLink>, {pull.state}
              {pull.state === "open" && pull.objection && `: ${pull.objection}`}
            </>
          ),
          "Skipped checks": pull?.skipped_checks.join(", "),
          Id: <code>{task_id}</code>,
        }}
      />
    </Card>
  );
}

export function Lessons({ task }: { task: TaskView }): ReactNode {
  const briefings = [
    { to: "triage", lessons: task.decision_lessons },
    ...task.attempts.map(({ number, lessons }) => ({ to: `attempt ${number}`, lessons })),
    ...task.reviews.map(({ lessons }) => ({ to: "review", lessons })),
    { to: "review", lessons: task.status === "review_pending" ? task.lessons : [] },
  ];
  const given = briefings.flatMap(({ to, lessons }) => (lessons ?? []).map((lesson) => ({ ...lesson, to })));
  const latest = new Map(given.map((lesson) => [lesson.lesson_id, lesson]));
  if (latest.size === 0) return null;
  return (
    <Card title="Lessons given" flush>
      <ul className="rows">
        {[...latest.values()].map(({ lesson_id, rule, proven }) => (
          <li key={lesson_id} className="stack tight">
            <UntrustedText text={rule} />
            <div className="row muted task-small">
              <Badge tone={proven ? "neutral" : "warn"}>{proven ? "Proven" : "Unproven"}</Badge>
              For {listOf([...new Set(given.filter((lesson) => lesson.lesson_id === lesson_id).map(({ to }) => to))])}
            </div>
          </li>
        ))}
      </ul>
    </Card>
  );
}

export function History({ moves }: { moves: Move[] }): ReactNode {
  return (
    <Card title="History">
      <ol className="task-history">
        {moves.toReversed().map(({ to, actor, at, reason }, place) => (
          <li key={place}>
            <div className="row">
              <strong className="grow">{statusName(to)}</strong>
              <span className="muted task-small">
                <Ago at={at} />
              </span>
            </div>
            <p className="muted task-small said">
              {reason.startsWith(actor) ? who(actor) + reason.slice(actor.length) : `${who(actor)}: ${reason}`}
            </p>
          </li>
        ))}
      </ol>
    </Card>
  );
}
