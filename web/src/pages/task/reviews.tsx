import { TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import type { Review } from "../../../../src/core/records/task.ts";
import { shortCommit } from "../../../../src/core/text.ts";
import { Badge } from "../../ui/badge.tsx";
import { Card, Facts } from "../../ui/page.tsx";
import { Ago, UntrustedText } from "../../ui/text.tsx";
import { type TaskView, who } from "./words.ts";

export function Reviews({ task }: { task: TaskView }): ReactNode {
  if (task.reviews.length === 0) return null;
  return (
    <Card title="Reviews" aside="Each counts only for the head that it names" flush>
      <ol className="rows">
        {task.reviews.toReversed().map((review) => (
          <ReviewRow key={review.review_id} review={review} task={task} />
        ))}
      </ol>
    </Card>
  );
}

function whyVoid(review: Review, { head, reviews, ended_at, pull_request }: TaskView): string {
  if (review.head !== head) return "The patch has changed since.";
  if (pull_request?.foreign_head) return "Someone else has pushed to the pull request since.";
  if (review !== reviews.at(-1)) return "A later review took its place.";
  return ended_at ? "The task ended unmerged." : "The checks, the protected paths or the proof have changed since.";
}

function ReviewRow({ review, task }: { review: Review; task: TaskView }): ReactNode {
  const { head, reviewer, reviewed_at, report } = review;
  const approves = report.verdict === "approve";
  const holds = task.approval?.at === reviewed_at && task.approval.head === head && task.approval.by === reviewer;
  return (
    <li className="stack tight">
      <div className="row">
        <strong>{who(reviewer)}</strong>
        <span className="muted grow">
          <Ago at={reviewed_at} />
        </span>
        <code>{shortCommit(head)}</code>
        {!approves && <Badge tone="bad">Changes requested</Badge>}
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
