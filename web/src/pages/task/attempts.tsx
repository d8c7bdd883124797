import { Hourglass } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { AgentRun, WorkerReport } from "../../../../src/core/records/task.ts";
import { count, dollars, shortCommit } from "../../../../src/core/text.ts";
import { Badge, inWords, Verdict } from "../../ui/badge.tsx";
import { Card, Facts } from "../../ui/page.tsx";
import { Empty } from "../../ui/states.tsx";
import { Ago, UntrustedText, WithCode } from "../../ui/text.tsx";
import { ProofCard } from "./evidence.tsx";
import { Log } from "./log.tsx";
import { type TaskView, who } from "./words.ts";

type Attempt = TaskView["attempts"][number];

const CLAIMS = { done: "It is fixed", cannot_reproduce: "It cannot be reproduced", gave_up: "Gave up" };

export function Attempts({ task }: { task: TaskView }): ReactNode {
  const { attempts, agent_runs, pending } = task;
  const last = agent_runs.at(-1);
  // A run that crashed has no stop either, but then nobody holds the lease.
  const live = last?.stop === null && pending.running.some(({ claimed_by }) => !claimed_by) ? last : undefined;
  const ended = agent_runs.filter((run) => run !== live);
  return (
    <>
      {live && (
        <div className="task-live">
          <Card
            title={`The ${live.role} agent is running`}
            aside={
              <>
                Started <Ago at={live.started_at} />
              </>
            }
          >
            <Log name="Live log" text={live.log} isLive />
          </Card>
        </div>
      )}
      <Card title="Attempts" flush>
        {attempts.length === 0 && (
          <Empty icon={Hourglass} title="Nobody has started yet.">
            The log, the patch and its proof appear here as the work goes on.
          </Empty>
        )}
        <ol className="rows">
          {attempts.toReversed().map((attempt) => (
            <AttemptRow key={attempt.attempt_id} attempt={attempt} isLatest={attempt === attempts.at(-1)} />
          ))}
        </ol>
      </Card>
      {ended.length > 0 && (
        <Card title="Agent runs" aside={`${dollars(task.spent_usd)} against the budget`}>
          <ol className="task-checks">
            {ended.toReversed().map((run) => (
              <RunRow key={run.run_id} run={run} />
            ))}
          </ol>
        </Card>
      )}
    </>
  );
}

function Outcome({ attempt: { status, proof } }: { attempt: Attempt }): ReactNode {
  if (status === "running") return <Badge tone="accent">In progress</Badge>;
  if (status === "submitted") return <Badge tone="accent">Being proven</Badge>;
  if (status !== "proven") return <Verdict verdict={status} />;
  return <Verdict verdict={proof?.verdict === "pass" ? "pass" : "waived"} />;
}

function AttemptRow({ attempt, isLatest }: { attempt: Attempt; isLatest: boolean }): ReactNode {
  const { number, worker, head, files, failure, report, started_at, lessons, proof } = attempt;
  return (
    <li className="stack task-attempt">
      <div className="row">
        <h3>Attempt {number}</h3>
        <span className="muted grow">
          {who(worker)} · <Ago at={started_at} />
          {files.length > 0 && ` · ${count(files.length, "file")}`}
          {lessons?.length ? ` · given ${count(lessons.length, "lesson")}` : ""}
        </span>
        {head && <code>{shortCommit(head)}</code>}
        <Outcome attempt={attempt} />
      </div>
      {failure && (
        <p className="said">
          <WithCode text={failure} />
        </p>
      )}
      {proof && !isLatest && (
        <details>
          <summary className="muted">Its proof</summary>
          <ProofCard proof={proof} title={`Proof of attempt ${number}`} />
        </details>
      )}
      {report && <Claim report={report} />}
    </li>
  );
}

function Claim({
  report: { outcome, hypothesis, summary, risks, recommendation },
}: {
  report: WorkerReport;
}): ReactNode {
  return (
    <figure className="task-claim stack tight">
      <figcaption className="muted task-small">What the worker says. It is not evidence.</figcaption>
      <Facts
        facts={{
          Claim: CLAIMS[outcome],
          Hypothesis: hypothesis && <UntrustedText text={hypothesis} />,
          Summary: summary && <UntrustedText text={summary} />,
          Risks: risks.length > 0 && <UntrustedText text={risks.join("\n")} />,
          Advice: recommendation && <UntrustedText text={recommendation} />,
        }}
      />
    </figure>
  );
}

function RunRow({ run }: { run: AgentRun }): ReactNode {
  const { role, agent, sandbox, stop, cost_usd, reserved_usd, log, started_at } = run;
  const [isOpen, setOpen] = useState(false);
  return (
    <li>
      <details onToggle={(event) => setOpen(event.currentTarget.open)}>
        <summary className="task-check">
          <span className="grow">
            {inWords(role)}{" "}
            <span className="muted">
              · {agent}, {sandbox === "none" ? "unconfined" : `in ${sandbox}`} · <Ago at={started_at} /> ·{" "}
              {cost_usd === null ? `cost unknown, counted as ${dollars(reserved_usd)}` : dollars(cost_usd)}
            </span>
          </span>
          <Badge tone={stop === "answered" ? "neutral" : "warn"}>{inWords(stop ?? "unfinished")}</Badge>
        </summary>
        {isOpen && <Log name={`Log of the ${role}`} text={log} />}
      </details>
    </li>
  );
}
