import { type ReactNode, useState } from "react";
import { shortCommit } from "../../../../src/core/text.ts";
import { useAct, useMay, useRead } from "../../api/hooks.ts";
import { Badge, inWords } from "../../ui/badge.tsx";
import { Button } from "../../ui/button.tsx";
import { Diff } from "../../ui/diff.tsx";
import { NoteDialog } from "../../ui/note-dialog.tsx";
import { Card } from "../../ui/page.tsx";
import { Loaded } from "../../ui/states.tsx";
import { Actions, asSentence } from "./parts.tsx";
import { PatchEvidence } from "./patch-evidence.tsx";
import { type QueueEntry, useDecided } from "./queue.tsx";
import { NextCommand, TaskHeading, type WaitingTask } from "./work.tsx";

export function patchEntry(task: WaitingTask): QueueEntry {
  return {
    id: task.task_id,
    title: task.contract.goal,
    note: asSentence(task.why),
    badge: task.needs ? <Badge tone="accent">{inWords(task.needs)}</Badge> : <Badge tone="warn">Held up</Badge>,
    detail: <Patch task={task} />,
  };
}

function Patch({ task }: { task: WaitingTask }): ReactNode {
  return (
    <>
      <TaskHeading task={task} />
      <Loaded reading={useRead("task show", { task_id: task.task_id, diff: true })}>
        {(view) => (
          <>
            <PatchEvidence {...view} />
            {view.diff && (
              <Card title="Changes" flush>
                <Diff patch={view.diff} />
              </Card>
            )}
            {task.needs && view.head ? <PatchActions task={task} latest={view.head} /> : <NextCommand task={task} />}
          </>
        )}
      </Loaded>
    </>
  );
}

/** The buttons act on the commit that was first shown, until the person says that they have read a newer one. */
function PatchActions({ task: { task_id, needs }, latest }: { task: WaitingTask; latest: string }): ReactNode {
  const [head, setHead] = useState(latest);
  const [isRequestingChanges, setRequestingChanges] = useState(false);
  const approve = useAct("task review");
  const requestChanges = useAct("task review");
  const land = useAct(needs === "publish" ? "task publish" : "task merge");
  const mayReview = useMay("review");
  const onDecided = useDecided();
  const short = shortCommit(head);
  const isPublishing = needs === "publish";
  return (
    <>
      {head !== latest && (
        <div className="notice warn" role="status">
          <span className="grow">The patch has changed since you opened it. The new one is shown above.</span>
          <Button onClick={() => setHead(latest)}>I have read the new patch</Button>
        </div>
      )}
      <Actions
        needs={needs === "review" ? "review" : "release"}
        errors={[approve.error, land.error]}
        effect={`This holds for commit ${short} only.`}
      >
        {mayReview && <Button onClick={() => setRequestingChanges(true)}>Request changes</Button>}
        {needs === "review" ? (
          <Button
            key="review"
            variant="primary"
            busy={approve.isPending}
            onClick={() =>
              approve.mutate(
                { task_id, head, verdict: "approve" },
                { onSuccess: () => onDecided(`Approved ${short}.`) },
              )
            }
          >
            Approve patch
          </Button>
        ) : (
          <Button
            key={needs}
            variant="primary"
            busy={land.isPending}
            onClick={() =>
              land.mutate(
                { task_id, head },
                {
                  onSuccess: ({ landed }) =>
                    onDecided(isPublishing ? "Published." : landed ? "Merged." : "Queued to merge."),
                },
              )
            }
          >
            {isPublishing ? "Publish pull request" : "Merge"}
          </Button>
        )}
      </Actions>
      {isRequestingChanges && (
        <NoteDialog
          title="Send back"
          field={{
            name: "finding",
            label: "What must change",
            hint: "one finding a line, such as src/a.js:12: what is wrong",
          }}
          required
          draft={`findings.${task_id}`}
          act={requestChanges}
          onClose={() => setRequestingChanges(false)}
          run={(text) =>
            requestChanges
              .mutateAsync({
                task_id,
                head,
                verdict: "request_changes",
                finding: text.split("\n").filter((line) => line.trim()),
              })
              .then(() => onDecided("Sent back to the worker."))
          }
        />
      )}
    </>
  );
}
