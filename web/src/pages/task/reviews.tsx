import { TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import type { Review } from "../../../../src/core/records/task.ts";
import { isProgram } from "../../../../src/core/roles.ts";
import { shortCommit } from "../../../../src/core/text.ts";
import { Badge } from "../../ui/badge.tsx";
import { Card, Facts } from "../../ui/page.tsx";
import { Ago, UntrustedText } from "../../ui/text.tsx";
import { type TaskView, who } from "./words.ts";

export function Reviews({ task }: { task: TaskView }): ReactNode {
  const { pull_request: pull, reviewed_on } = task;
  // Where the pull request is the review, these are among the reviews already.
  const requests = pull?.state === "open" && reviewed_on !== "forge" ? pull.change_requests : [];
  if (task.reviews.length === 0 && requests.length === 0) return null;
  return (
    <Card title="Reviews" aside="Each counts only for the head that it names" flush>
      <ol className="rows">
        {requests.map(({ by, text }) => (
          <li key={by} className="stack tight">
            <div className="row">
              <strong>{by}</strong>
              <span className="muted grow">on the pull request</span>
              <Badge tone="bad">Changes requested</Badge>
            </div>
            <UntrustedText text={text} />
          </li>
        ))}
        {task.reviews.toReversed().map((review) => (
          <ReviewRow key={review.review_id} review={review} task={task} />
        ))}
      </ol>
    </Card>
  );
}

function whyVoid(review: Review, { head, reviews, ended_at, pull_request }: TaskView): string {
  if (review.withdrawn_at) return "It was dismissed or taken back on the pull request.";
  if (review.head !== head) return "The patch has changed since.";
  if (pull_request?.foreign_head) return "Someone else has pushed to the pull request since.";
  if (review !== reviews.at(-1)) return "A later review took its place.";
  return ended_at ? "The task ended unmerged." : "The checks, the protected paths or the proof have changed since.";
}

function ReviewRow({ review, task }: { review: Review; task: TaskView }): ReactNode {
  const { head, reviewer, reviewed_at, report } = review;
  const isAdvice = report.verdict === "approve" && task.reviewed_on === "forge" && isProgram(reviewer);
  const approves = report.verdict === "approve" && !isAdvice;
  const holds = task.approval?.at === reviewed_at && task.approval.head === head && task.approval.by === reviewer;
  return (
    <li className="stack tight">
      <div className="row">
        <strong>{who(reviewer)}</strong>
        <span className="muted grow">
          <Ago at={reviewed_at} />
        </span>
        <code>{shortCommit(head)}</code>
        {isAdvice && <Badge tone="neutral">No objection</Badge>}
        {report.verdict !== "approve" && <Badge tone="bad">Changes requested</Badge>}
        {approves &&
          (holds ? (
            <Badge tone="good">Approved</Badge>
          ) : (
            <Badge tone="warn" icon={TriangleAlert}>
              Approval void
            </Badge>
          ))}
      </div>
      {approves && !holds && <p className="muted">This approval no longer counts. {whyVoid(review, task)}</p>}
      {report.findings.map(({ file, line, message }, place) => (
        <p key={place} className="said">
          {file && <code>{line ? `${file}:${line}` : file}</code>} {message}
        </p>
      ))}
      {(report.risks.length > 0 || report.recommendation) && (
        <Facts
          facts={{
            Risks: report.risks.length > 0 && <UntrustedText text={report.risks.join("\n")} />,
            Advice: report.recommendation && <UntrustedText text={report.recommendation} />,
          }}
        />
      )}
    </li>
  );
}
