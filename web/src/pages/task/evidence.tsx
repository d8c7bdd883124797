import { TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import type { Judgement, Proof, ProvenTest } from "../../../../src/core/records/evidence.ts";
import { shortCommit } from "../../../../src/core/text.ts";
import { CAVEAT, ROLES } from "../../../../src/core/wording/evidence.ts";
import { Badge, inWords, Verdict } from "../../ui/badge.tsx";
import { Card } from "../../ui/page.tsx";
import { Ago, UntrustedText, WithCode } from "../../ui/text.tsx";
import { Cases, Checks } from "./checks.tsx";
import { ChangedExpectations } from "./expectations.tsx";
import { type TaskView, who } from "./words.ts";

export function ProofCard({ proof, title = "Proof" }: { proof: Proof; title?: string }): ReactNode {
  const { verdict, base, head, suspicions, tests } = proof;
  return (
    <Card
      title={title}
      aside={
        <>
          Run by Hearsay <Verdict verdict={verdict} />
        </>
      }
    >
      <Grounds judgement={proof}>
        <ChangedExpectations proof={proof} />
        {suspicions.map(({ code, message }) => (
          <div key={code + message} className="notice warn">
            <TriangleAlert aria-hidden size={16} />
            <div className="grow">
              <strong>Suspicion: {inWords(code).toLowerCase()}</strong>
              <p className="said">
                <WithCode text={message} />
              </p>
            </div>
          </div>
        ))}
        {tests.length > 0 && <Tests tests={tests} base={base} head={head} />}
        {tests.some(({ role }) => role === "regression") && <p className="muted task-small">{CAVEAT}</p>}
        {proof.notes?.map((note) => (
          <p key={note} className="muted task-small">
            <WithCode text={note} />
          </p>
        ))}
      </Grounds>
    </Card>
  );
}

function Tests({ tests, base, head }: { tests: ProvenTest[]; base: string; head: string }): ReactNode {
  return (
    <table className="task-tests">
      <thead>
        <tr>
          <th scope="col">Test</th>
          <th scope="col">
            Before <code>{shortCommit(base)}</code>
          </th>
          <th scope="col">
            After <code>{shortCommit(head)}</code>
          </th>
        </tr>
      </thead>
      <tbody>
        {tests.map((test) => (
          <tr key={`${test.suite} ${test.id}`}>
            <td>
              <strong>{test.name}</strong>
              <div className="muted task-small">
                {inWords(ROLES[test.role])} · {test.file}
              </div>
              {test.message && (
                <details className="task-small">
                  <summary className="muted">How it failed</summary>
                  <pre>{test.message}</pre>
                </details>
              )}
            </td>
            <td>
              <Verdict verdict={test.base} />
            </td>
            <td>
              <Verdict verdict={test.head} />
            </td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

function Grounds({ judgement, children }: { judgement: Judgement; children?: ReactNode }): ReactNode {
  return (
    <>
      {judgement.reasons.map(({ code, message, verdict }) => (
        <div key={code + message} className="stack tight">
          <div className="row">
            <Verdict verdict={verdict} />
            <strong>{inWords(code)}</strong>
          </div>
          <p className="said">
            <WithCode text={message} />
          </p>
        </div>
      ))}
      {children}
      <Checks checks={judgement.checks} />
      {judgement.plan && <Cases plan={judgement.plan} />}
    </>
  );
}

export function Waivers({ task: { waivers, head } }: { task: TaskView }): ReactNode {
  if (waivers.length === 0) return null;
  return (
    <Card title="Waived, not passed" flush>
      <ul className="rows">
        {waivers.map((waiver) => (
          <li key={waiver.head + waiver.gate} className="stack tight">
            <div className="row">
              <Verdict verdict="waived" />
              <strong>{inWords(waiver.gate)}</strong>
              <span className="muted grow">
                by {who(waiver.waived_by)}, for <code>{shortCommit(waiver.head)}</code>, <Ago at={waiver.waived_at} />
              </span>
              {waiver.head !== head && <Badge>Of an earlier patch</Badge>}
            </div>
            <UntrustedText text={waiver.reason} />
          </li>
        ))}
      </ul>
    </Card>
  );
}

export function TrialMerge({ task: { trial_merge, proof } }: { task: TaskView }): ReactNode {
  if (!trial_merge || trial_merge.target === proof?.base) return null;
  return (
    <Card
      title={`Trial merge with ${shortCommit(trial_merge.target)}`}
      aside={<Verdict verdict={trial_merge.verdict} />}
    >
      <Grounds judgement={trial_merge} />
    </Card>
  );
}

export function Releases({ task }: { task: TaskView }): ReactNode {
  return task.verifications.toReversed().map(({ tag, judgement, checked_at }) => (
    <Card
      key={tag}
      title={`In release ${tag}`}
      aside={
        <>
          <Ago at={checked_at} />
          <Verdict verdict={judgement.verdict} />
        </>
      }
    >
      <Grounds judgement={judgement} />
    </Card>
  ));
}
