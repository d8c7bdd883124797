import { CircleAlert, CircleCheck, CircleDashed, CircleX, Clock, Info, Loader, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { isProgram } from "../../../../src/core/roles.ts";
import { count, shortCommit } from "../../../../src/core/text.ts";
import { inWords } from "../../ui/badge.tsx";
import { Ago, WithCode } from "../../ui/text.tsx";
import { sentence, type TaskView, who } from "./words.ts";

const ICONS = { done: CircleCheck, open: CircleDashed, doubt: TriangleAlert, failed: CircleX };
type Stage = [look: keyof typeof ICONS, words: string];

function judged(verdict: string, words = inWords(verdict)): Stage {
  return [verdict === "pass" ? "done" : verdict === "fail" ? "failed" : "doubt", words];
}

function proofStage({ proof, attempts }: TaskView): Stage {
  const status = attempts.at(-1)?.status;
  if (status === "submitted") return ["open", "Being proven"];
  if (!proof) return ["open", "Not run"];
  const doubts = proof.suspicions.length;
  if (proof.verdict === "pass")
    return doubts > 0 ? ["doubt", `Passed, with ${count(doubts, "suspicion")}`] : ["done", "Passed"];
  return status === "proven" ? ["doubt", "Waived, not passed"] : judged(proof.verdict);
}

function reviewStage({ approval, reviews, head, reviewed_on }: TaskView): Stage {
  if (approval) return ["done", `Approved ${shortCommit(approval.head)}`];
  const last = reviews.at(-1);
  if (reviewed_on === "forge" && last?.report.verdict === "approve" && isProgram(last.reviewer))
    return ["open", "Not reviewed by a person"];
  if (last?.report.verdict === "approve") return ["doubt", "Approval void"];
  return last && last.head === head ? ["failed", "Changes requested"] : ["open", "Not reviewed"];
}

function releaseStage({ verifications, release, history }: TaskView): Stage {
  const last = verifications.find(({ tag }) => tag === release)?.judgement.verdict;
  if (history.some(({ from, to }) => from === "released" && to === "notification_pending"))
    return ["doubt", "Attested, not verified"];
  if (last) return judged(last, `${last === "pass" ? "Verified" : inWords(last)} in ${release}`);
  return ["open", release ? `Not yet checked in ${release}` : "Not released"];
}

/** How far the fix has come. Only what was observed gets a tick. */
export function Stages({ task }: { task: TaskView }): ReactNode {
  const { head, landed, attempts, contract } = task;
  const latest = attempts.at(-1);
  const stages: Record<string, Stage> = {
    Patch: latest
      ? [
          head ? "done" : latest.status === "failed" ? "failed" : "open",
          `Attempt ${latest.number} of ${contract.budget.attempts}`,
        ]
      : ["open", `${count(contract.budget.attempts, "attempt")} allowed`],
    Proof: proofStage(task),
    Review: reviewStage(task),
    Merge: landed ? ["done", `Merged as ${shortCommit(landed)}`] : ["open", "Not merged"],
    Release: releaseStage(task),
  };
  return (
    <ol className="task-stages" aria-label="Progress">
      {Object.entries(stages).map(([name, [look, words]]) => {
        const Icon = ICONS[look];
        return (
          <li key={name} className={look}>
            <Icon aria-hidden size={16} />
            <strong>{name}</strong>
            <span className="muted">{words}</span>
          </li>
        );
      })}
    </ol>
  );
}

function Notice({
  tone = "",
  icon: Icon,
  children,
}: {
  tone?: string;
  icon: typeof Info;
  children: ReactNode;
}): ReactNode {
  return (
    <div className={`notice ${tone}`}>
      <Icon aria-hidden size={16} />
      <p className="grow said">{children}</p>
    </div>
  );
}

/** What the task waits for, in the engine's own words. */
export function Outlook({ task }: { task: TaskView }): ReactNode {
  const { pending, ended_at, history, pull_request, actions } = task;
  const { running, due, waiting, retrying, parked } = pending;
  return (
    <>
      {ended_at && (
        <Notice icon={Info}>
          This task ended <Ago at={ended_at} />. {sentence(history.at(-1)?.reason ?? "")}
        </Notice>
      )}
      {running.map(({ subject, claimed_by }) => (
        <Notice key={subject} tone="accent" icon={Loader}>
          {who(claimed_by ?? "hearsay")} is working on it.
        </Notice>
      ))}
      {due.map(({ step, action }) => (
        <Notice key={step} icon={Clock}>
          Next, Hearsay will {action}.
        </Notice>
      ))}
      {waiting.map(({ step, on, why, operation, command }) => (
        <Notice key={step} tone="accent" icon={Clock}>
          <strong>Waiting for {on}.</strong> <WithCode text={sentence(why)} />{" "}
          {actions.every(({ name }) => name === "cancel") && operation !== "task show" && <code>{command}</code>}
        </Notice>
      ))}
      {[...retrying, ...parked].map(({ step, error, hint, retry_at }) => (
        <Notice key={step} tone="bad" icon={CircleAlert}>
          <strong>The {step} step failed.</strong> <WithCode text={`${error} ${hint}`} />{" "}
          {retry_at ? (
            <>
              It is tried again <Ago at={retry_at} />.
            </>
          ) : (
            "It is not tried again until someone acts."
          )}
        </Notice>
      ))}
      {pull_request?.foreign_head && (
        <Notice tone="warn" icon={TriangleAlert}>
          Someone else pushed <code>{shortCommit(pull_request.foreign_head)}</code> to the pull request. Nothing on this
          page covers that commit.
        </Notice>
      )}
    </>
  );
}
