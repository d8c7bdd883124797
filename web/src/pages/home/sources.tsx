import type { ReactNode } from "react";
import { COVERAGE_WORDS } from "../../../../src/core/wording/overview.ts";
import type { Overview } from "../../../../src/operations/overview/index.ts";
import { Badge, type Tone } from "../../ui/badge.tsx";
import { Card } from "../../ui/page.tsx";
import { Ago } from "../../ui/text.tsx";

type Source = Overview["sources"][number];

const LOOKS: Record<Source["coverage"], [Tone, string?]> = {
  complete: ["good"],
  imported: ["neutral"],
  partial: ["warn", "There may be feedback that Hearsay has not seen."],
  overdue: ["warn", "What was posted since has not been read."],
  unread: ["warn", "Nothing is known about its feedback yet."],
  failing: ["bad", "There may be feedback that Hearsay has not seen."],
};

function SourceRow({ source: { name, coverage, failure, read_at, signals } }: { source: Source }): ReactNode {
  const [tone, caveat] = LOOKS[coverage];
  const isKnown = signals !== null && (signals > 0 || coverage === "complete");
  return (
    <li className="source">
      <span className="truncate" dir="auto" title={name}>
        {name}
      </span>
      <span className="muted number">
        {isKnown && `${signals.toLocaleString("en")} ${signals === 1 ? "post" : "posts"}`}
      </span>
      <span className="muted">{read_at && <Ago at={read_at} />}</span>
      <Badge tone={tone}>{COVERAGE_WORDS[coverage]}</Badge>
      {caveat && (
        <p className="muted">
          {failure} {caveat}
        </p>
      )}
    </li>
  );
}

export function Sources({ sources }: Overview): ReactNode {
  if (sources.length === 0) return null;
  return (
    <Card title="Sources" flush>
      <ul className="rows">
        {sources.map((source) => (
          <SourceRow key={source.name} source={source} />
        ))}
      </ul>
    </Card>
  );
}
