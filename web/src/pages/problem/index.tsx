import { type ReactNode, useState } from "react";
import { oneLine } from "../../../../src/core/text.ts";
import { useRead } from "../../api/hooks.ts";
import { Status } from "../../ui/badge.tsx";
import { Page } from "../../ui/page.tsx";
import { Loaded } from "../../ui/states.tsx";
import { lastInboxPath } from "../inbox/view.ts";
import { Decision } from "./decision.tsx";
import { Details } from "./details.tsx";
import { Inferred, Reproduced } from "./grounds.tsx";
import { History, Lifecycle } from "./lifecycle.tsx";
import { Matches } from "./matches.tsx";
import { WaitingProposal } from "./proposal.tsx";
import { REPORTS_A_PAGE, Reports } from "./reports.tsx";
import { Tasks } from "./tasks.tsx";
import "./problem.css";

export function ProblemPage({ id }: { id: string }): ReactNode {
  const [offset, setOffset] = useState(0);
  const reading = useRead("cluster show", { cluster_id: id, limit: REPORTS_A_PAGE, offset }, { keepPrevious: true });
  const { data } = reading;
  return (
    <Page
      title={data ? oneLine(data.title, 160) : "Problem"}
      parent={{ href: lastInboxPath(), name: "Inbox" }}
      actions={data && <Status status={data.status} />}
    >
      <Loaded reading={reading}>
        {(problem) => (
          <>
            <Lifecycle problem={problem} />
            <div className="columns">
              <div className="stack">
                <Decision id={id} problem={problem} />
                <WaitingProposal problem={problem} />
                <div className="halves">
                  <Reproduced problem={problem} />
                  <Inferred problem={problem} />
                </div>
                <Reports problem={problem} offset={offset} onOffset={setOffset} />
              </div>
              <div className="stack">
                <Details problem={problem} />
                <Tasks problem={problem} />
                <Matches problem={problem} />
                <History problem={problem} />
              </div>
            </div>
          </>
        )}
      </Loaded>
    </Page>
  );
}
