import type { ReactNode } from "react";
import type { PlanRun } from "../../../../src/core/cases/plan.ts";
import type { Check } from "../../../../src/core/records/evidence.ts";
import { count, listOf } from "../../../../src/core/text.ts";
import { describeCheck, describeCircumstances, isGap } from "../../../../src/core/wording/evidence.ts";
import { Badge, inWords, Verdict } from "../../ui/badge.tsx";
import { Log } from "./log.tsx";

/** Checks that ran to their end are folded away. One that did not is always in sight. */
export function Checks({ checks }: { checks: Check[] }): ReactNode {
  if (checks.length === 0) return null;
  const ran = checks.filter((check) => !isGap(check));
  const gaps = checks.filter(isGap);
  const rows = (listed: Check[]): ReactNode => (
    <ul className="task-checks">
      {listed.map((check, place) => (
        <li key={place}>
          <CheckRow check={check} />
        </li>
      ))}
    </ul>
  );
  return (
    <div>
      {ran.length > 0 && (
        <details className="task-ran">
          <summary className="task-check">
            <span className="grow">
              <strong>{count(ran.length, "check")}</strong>{" "}
              <span className="muted task-small">{describeCircumstances(checks).join(" ")}</span>
            </span>
          </summary>
          {rows(ran)}
        </details>
      )}
      {gaps.length > 0 && rows(gaps)}
    </div>
  );
}

function CheckRow({ check }: { check: Check }): ReactNode {
  const { name, result, reason, log } = check;
  const { exit, time, command } = describeCheck(check);
  if (result === "not_run") {
    return (
      <div className="task-check not-run">
        <span className="grow">
          {inWords(name)} <span className="muted">· {reason}</span>
        </span>
        <Verdict verdict={result} />
      </div>
    );
  }
  return (
    <details>
      <summary className="task-check">
        <span className="grow">{inWords(name)}</span>
        <span className="muted number task-small">{time}</span>
        {exit ? <Badge>{exit}</Badge> : <Verdict verdict={result} />}
      </summary>
      <div className="stack tight">
        {reason && <p className="muted">{reason}</p>}
        <Log name={`Log of ${name}`} text={`$ ${command}\n${log}`} />
      </div>
    </details>
  );
}

export function Cases({ plan: { verdict, reason, mode, cases, uncovered, drafts } }: { plan: PlanRun }): ReactNode {
  return (
    <div className="stack tight">
      <div className="row">
        <h3 className="grow">
          Cases {mode === "report" && <span className="muted task-small">reported only, they stop nothing</span>}
        </h3>
        <Verdict verdict={verdict} />
      </div>
      {reason && <p className="muted">{reason}</p>}
      <ul className="task-checks">
        {cases.map((result) => (
          <li key={result.id} className="task-check">
            <span className="grow">
              {result.id} <span className="muted">· {result.reason ?? result.chosen_because}</span>
            </span>
            {result.flaky && <Verdict verdict="flaky" />}
            <Verdict verdict={result.verdict} />
          </li>
        ))}
      </ul>
      {uncovered.length > 0 && <p className="muted task-small">No case covers {listOf(uncovered, "or")}.</p>}
      {drafts.length > 0 && (
        <p className="muted task-small">Not run: {count(drafts.length, "case")} that nobody has admitted.</p>
      )}
    </div>
  );
}
