import type { ReactNode } from "react";
import { shortCommit } from "../../../../src/core/text.ts";
import { useRead } from "../../api/hooks.ts";
import { Diff } from "../../ui/diff.tsx";
import { Card, Page } from "../../ui/page.tsx";
import { Loaded } from "../../ui/states.tsx";
import { Actions } from "./actions.tsx";
import { Attempts } from "./attempts.tsx";
import { ProofCard, Releases, TrialMerge, Waivers } from "./evidence.tsx";
import { Outlook, Stages } from "./progress.tsx";
import { Reviews } from "./reviews.tsx";
import { ContractCard, Details, History, Lessons } from "./side.tsx";
import "./task.css";

/** A lease can run out, and git can move, without the store changing. */
const LOOK_AGAIN_MS = 10_000;

export function TaskPage({ id }: { id: string }): ReactNode {
  // One answer holds both, so the diff on screen is always that of the head on screen.
  const reading = useRead("task show", { task_id: id, diff: true }, { everyMs: LOOK_AGAIN_MS });
  const shown = reading.data;
  return (
    <Page
      title={shown?.contract.goal ?? "Task"}
      parent={{ href: "/tasks", name: "Tasks" }}
      actions={shown && <Actions task={shown} />}
    >
      <Loaded reading={reading}>
        {(task) => (
          <>
            <Stages task={task} />
            <Outlook task={task} />
            <div className="columns">
              <div className="stack">
                <Waivers task={task} />
                <Releases task={task} />
                {task.proof && <ProofCard proof={task.proof} />}
                <TrialMerge task={task} />
                {task.diff !== undefined && (
                  <Card title="Patch" aside={<code>{shortCommit(task.head ?? "")}</code>}>
                    <Diff key={task.head} patch={task.diff} />
                  </Card>
                )}
                <Reviews task={task} />
                <Attempts task={task} />
              </div>
              <div className="stack">
                <ContractCard contract={task.contract} />
                <Details task={task} />
                <Lessons task={task} />
                <History moves={task.history} />
              </div>
            </div>
          </>
        )}
      </Loaded>
    </Page>
  );
}
