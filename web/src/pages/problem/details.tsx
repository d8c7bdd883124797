import type { ReactNode } from "react";
import { describePullState } from "../../../../src/core/records/contribution.ts";
import { pullName } from "../../../../src/core/records/source-pull.ts";
import { count } from "../../../../src/core/text.ts";
import { Card, Facts } from "../../ui/page.tsx";
import { Ago, OutsideLink } from "../../ui/text.tsx";
import { Trend } from "../../ui/trend.tsx";
import { environmentName, type Problem } from "./problem.ts";

function Tally({ counts }: { counts: Array<[name: string, reports: number]> }): ReactNode {
  return (
    <ul>
      {counts.map(([name, reports]) => (
        <li key={name} className="row">
          <bdi className="grow truncate" title={name}>
            {name}
          </bdi>
          <span className="muted number">{reports.toLocaleString("en-US")}</span>
        </li>
      ))}
    </ul>
  );
}

function Pulls({ pulls }: { pulls: Problem["pull_requests"] }): ReactNode {
  return (
    <ul>
      {pulls.map((pull) => (
        <li key={`${pull.source} ${pull.source_scope} ${pull.number}`} className="row">
          <OutsideLink href={pull.url}>{pullName(pull)}</OutsideLink>
          <bdi className="grow truncate">{pull.author}</bdi>
          <span className="muted">{describePullState(pull)}</span>
        </li>
      ))}
    </ul>
  );
}

export function Details({ problem }: { problem: Problem }): ReactNode {
  const { people, reports, trend, sources, environments } = problem;
  return (
    <Card title="Details" aside={<code>{problem.cluster_id}</code>}>
      <div className="stack tight">
        <div className="row">
          <strong className="grow">
            {count(people, "person", "people")}, {count(reports, "report")}
          </strong>
          <span className="muted">Last {count(trend.length, "week")}</span>
        </div>
        <Trend weeks={trend} width={286} height={40} />
      </div>
      <Facts
        facts={{
          "First seen": <Ago at={problem.first_seen} />,
          "Last seen": <Ago at={problem.last_seen} />,
          ...(problem.pull_requests.length > 0 && { "Pull requests": <Pulls pulls={problem.pull_requests} /> }),
          Sources: <Tally counts={sources.map((each) => [each.source, each.reports])} />,
          Environments:
            environments.length > 0 ? (
              <Tally counts={environments.map((each) => [environmentName(each), each.reports])} />
            ) : (
              <span className="muted">Nobody said</span>
            ),
        }}
      />
    </Card>
  );
}
