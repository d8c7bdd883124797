import type { ReactNode } from "react";
import type { Overview } from "../../../../src/operations/overview/index.ts";
import { useRead } from "../../api/hooks.ts";
import { Page } from "../../ui/page.tsx";
import { Loaded } from "../../ui/states.tsx";
import { FirstSteps } from "./first-steps.tsx";
import { Funnel } from "./funnel.tsx";
import { Needs } from "./needs.tsx";
import { Paused } from "./paused.tsx";
import { Sources } from "./sources.tsx";
import { Spend } from "./spend.tsx";
import { TimeToFix } from "./time-to-fix.tsx";
import "./home.css";

/** A source falls overdue, and the day's spend starts again, with no change to the store. */
const REFRESH_MS = 60_000;

function Sections(overview: Overview): ReactNode {
  const isNew = overview.funnel.signals === 0;
  const isQuiet = overview.needs.length + overview.failed_steps.length === 0;
  return (
    <>
      <Paused {...overview} />
      {isNew ? <FirstSteps /> : <Funnel {...overview} />}
      <div className={isNew ? "stack" : "columns"}>
        <div className="stack">
          {!(isNew && isQuiet) && <Needs {...overview} />}
          <Sources {...overview} />
        </div>
        {!isNew && (
          <div className="stack">
            <TimeToFix {...overview} />
            <Spend {...overview} />
          </div>
        )}
      </div>
    </>
  );
}

export function Home(): ReactNode {
  return (
    <Page title="Home">
      <Loaded reading={useRead("overview", {}, { everyMs: REFRESH_MS })}>
        {(overview) => <Sections {...overview} />}
      </Loaded>
    </Page>
  );
}
