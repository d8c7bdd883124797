import type { ReactNode } from "react";
import { count } from "../../../../src/core/text.ts";
import { formatSpan } from "../../../../src/core/time/period.ts";
import { FIX_PARTS, labelled } from "../../../../src/core/wording/overview.ts";
import type { Overview } from "../../../../src/operations/overview/index.ts";
import { Card } from "../../ui/page.tsx";

export function TimeToFix({ time_to_fix: { median_ms, fixes, parts } }: Overview): ReactNode {
  if (median_ms === null) {
    return (
      <Card title="Time to fix">
        <p className="muted">Not known until a fix has been verified in a release.</p>
      </Card>
    );
  }
  return (
    <Card title="Time to fix">
      <p className="muted">
        <span className="figure number">{formatSpan(median_ms)}</span> median of{" "}
        {count(fixes, "verified fix", "verified fixes")}
      </p>
      <dl className="stack tight">
        {labelled(FIX_PARTS, parts).map(([name, part]) => (
          <div key={name} className="row">
            <dt className="grow muted">{name}</dt>
            <dd className="number">
              {part.median_ms === null ? "Not seen" : formatSpan(part.median_ms)}
              {part.fixes > 0 && part.fixes < fixes && <span className="muted"> (of {part.fixes})</span>}
            </dd>
          </div>
        ))}
      </dl>
    </Card>
  );
}
