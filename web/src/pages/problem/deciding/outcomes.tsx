import type { ReactNode } from "react";
import { Link } from "wouter";
import { count } from "../../../../../src/core/text.ts";
import type { ResultOf } from "../../../api/client.ts";
import { Badge, Status } from "../../../ui/badge.tsx";
import { Button } from "../../../ui/button.tsx";
import { WithCode } from "../../../ui/text.tsx";
import { problemPath } from "../problem.ts";

/** One result for each problem of a bulk decision, refusals first. */
export function Outcomes({ outcomes, onClose }: { outcomes: ResultOf<"cluster decide">; onClose(): void }): ReactNode {
  const { decided, refused, results } = outcomes;
  return (
    <>
      <strong role="status">
        Decided {count(decided, "problem")}
        {refused > 0 ? `; ${refused} refused. Your text is kept for the next decision on several.` : "."}
      </strong>
      <ul className="card rows" aria-label="Results">
        {results
          .toSorted((a, b) => Number(!a.error) - Number(!b.error))
          .map(({ cluster_id, title, status, error }) => (
            <li key={cluster_id} className="stack tight">
              <div className="row">
                <Link href={problemPath(cluster_id)} className="grow truncate" dir="auto">
                  {title ?? cluster_id}
                </Link>
                {error ? <Badge tone="bad">Refused</Badge> : status && <Status status={status} />}
              </div>
              {error && (
                <p className="muted">
                  <WithCode text={error.message} />
                </p>
              )}
            </li>
          ))}
      </ul>
      <div className="row end">
        <Button variant="primary" autoFocus onClick={onClose}>
          Done
        </Button>
      </div>
    </>
  );
}
