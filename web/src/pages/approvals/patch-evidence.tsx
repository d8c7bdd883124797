import { TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { shortCommit } from "../../../../src/core/text.ts";
import type { ResultOf } from "../../api/client.ts";
import { inWords, Verdict } from "../../ui/badge.tsx";
import { Card, Facts } from "../../ui/page.tsx";
import { Ago, OutsideLink } from "../../ui/text.tsx";
import { asSentence, bullets } from "./parts.tsx";

function VerdictLine({ verdict, children }: { verdict: string; children: ReactNode }): ReactNode {
  return (
    <div className="approval-judged">
      <Verdict verdict={verdict} />
      <div className="grow">{children}</div>
    </div>
  );
}

/** The evidence that a person needs before approving or merging a patch. The task's page has the rest. */
export function PatchEvidence(task: ResultOf<"task show">): ReactNode {
  const { proof, trial_merge, approval, pull_request, head } = task;
  const judgements = [proof, trial_merge].flatMap((judgement) => judgement ?? []);
  const unrun = judgements.flatMap(({ checks }) => checks.filter(({ result }) => result === "not_run"));
  const gaps = [...new Set(unrun.map(({ name, reason }) => asSentence(reason ? `${name}: ${reason}` : name)))];
  const reasons = judgements.flatMap((judgement) => judgement.reasons);
  const waivers = task.waivers.filter((waiver) => waiver.head === head);
  const review = task.reviews.findLast((each) => each.head === head)?.report;
  const regressions = proof?.tests.filter(({ role }) => role === "regression") ?? [];
  return (
    <>
      {proof && proof.suspicions.length > 0 && (
        <div className="notice warn">
          <TriangleAlert aria-hidden size={16} />
          <div className="grow">
            <strong>The patch may game its test</strong>
            <div>{bullets(proof.suspicions.map(({ message }) => asSentence(message)))}</div>
          </div>
        </div>
      )}
      <Card title="Evidence" aside={head && <code>{shortCommit(head)}</code>}>
        <Facts
          facts={{
            Acceptance: bullets(task.contract.acceptance),
            Proof: <Verdict verdict={proof?.verdict ?? "not_run"} />,
            "Red to green": bullets(regressions.map(({ name }) => name)),
            "Trial merge": <Verdict verdict={trial_merge?.verdict ?? "not_run"} />,
            Against:
              reasons.length > 0 &&
              reasons.map(({ verdict, message }, place) => (
                <VerdictLine key={place} verdict={verdict}>
                  {message}
                </VerdictLine>
              )),
            Waivers:
              waivers.length > 0 &&
              waivers.map(({ gate, reason, waived_by }) => (
                <VerdictLine key={gate} verdict="waived">
                  {inWords(gate)}, by {waived_by}: {reason}
                </VerdictLine>
              )),
            "Checks not run": bullets(gaps) ?? (proof && "None"),
            Suspicions: proof?.suspicions.length === 0 && "None",
            Risks: bullets([...(task.attempts.at(-1)?.report?.risks ?? []), ...(review?.risks ?? [])]),
            Findings: bullets(review?.findings.map(({ message }) => message) ?? []),
            "Changes requested": bullets(pull_request?.change_requests.map(({ by, text }) => `${by}: ${text}`) ?? []),
            Approved: approval ? (
              <>
                <code>{shortCommit(approval.head)}</code> by {approval.by}, <Ago at={approval.at} />
              </>
            ) : (
              "Not yet"
            ),
            "Pull request": pull_request?.url && (
              <OutsideLink href={pull_request.url}>#{pull_request.number}</OutsideLink>
            ),
          }}
        />
      </Card>
    </>
  );
}
