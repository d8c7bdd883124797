import type { ReactNode } from "react";
import { count } from "../../../../src/core/text.ts";
import { useRead } from "../../api/hooks.ts";
import { Badge, inWords, KIND_NAMES } from "../../ui/badge.tsx";
import { Card, Facts } from "../../ui/page.tsx";
import { UntrustedText } from "../../ui/text.tsx";
import type { Problem } from "./problem.ts";

function Lines({ lines }: { lines: readonly string[] }): ReactNode {
  return (
    <ul className="lines">
      {[...new Set(lines)].map((line) => (
        <li key={line}>
          <UntrustedText text={line} />
        </li>
      ))}
    </ul>
  );
}

/** False for no lines, so that `Facts` leaves the row out. */
export function lineList(lines: readonly string[] = []): ReactNode {
  return lines.length > 0 && <Lines lines={lines} />;
}

export function Reproduced({ problem }: { problem: Problem }): ReactNode {
  const { task_id, decisions, reproductions } = problem;
  const proof = useRead("task show", { task_id: task_id ?? "" }, { enabled: task_id !== null }).data?.proof;
  const sightings = decisions.flatMap(({ assessment, decided_by }) =>
    assessment.reproduced_behaviour.map((behaviour) => `${behaviour} (${decided_by})`),
  );
  const facts = {
    "By a test": proof?.verdict === "pass" && "It fails before the fix, and passes with it.",
    "In triage": lineList(sightings),
    "On import": lineList(
      reproductions.map(({ reproduction, reports }) => `${inWords(reproduction)}: ${count(reports, "report")}`),
    ),
  };
  return (
    <Card title="What was reproduced">
      {Object.values(facts).some(Boolean) ? (
        <Facts facts={facts} />
      ) : (
        <p className="muted">Nobody has reproduced it yet.</p>
      )}
    </Card>
  );
}

export function Inferred({ problem }: { problem: Problem }): ReactNode {
  const { kind, critical, why, decisions } = problem;
  const assessment = decisions.at(-1)?.assessment;
  const known = (text?: string): ReactNode => text && text !== "unknown" && <UntrustedText text={text} />;
  return (
    <div className="inferred">
      <Card title="What was inferred" aside="Not observed">
        <Facts
          facts={{
            Kind: (
              <span className="row">
                {KIND_NAMES[kind]} {critical && <Badge tone="bad">{inWords(critical)}</Badge>}
              </span>
            ),
            "Why this rank": why,
            "In triage": lineList(assessment?.inferences),
            Impact: known(assessment?.impact),
            Risk: known(assessment?.risk),
            Missing: lineList(assessment?.evidence_gaps),
          }}
        />
      </Card>
    </div>
  );
}
