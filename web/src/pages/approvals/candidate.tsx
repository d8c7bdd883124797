import { type ReactNode, useState } from "react";
import { listOf } from "../../../../src/core/text.ts";
import type { ResultOf } from "../../api/client.ts";
import { useAct, useRead } from "../../api/hooks.ts";
import { Badge } from "../../ui/badge.tsx";
import { Button } from "../../ui/button.tsx";
import { NoteDialog } from "../../ui/note-dialog.tsx";
import { Card } from "../../ui/page.tsx";
import { Loaded } from "../../ui/states.tsx";
import { AdmissionForm } from "./admission-form.tsx";
import { Actions, Heading } from "./parts.tsx";
import { type QueueEntry, useDecided } from "./queue.tsx";

type Listed = ResultOf<"case list">[number];

export function candidateEntry(listed: Listed): QueueEntry {
  return {
    id: listed.id,
    title: listed.scenario ?? listed.id,
    note: listed.file ?? "Proposed by Hearsay",
    badge: listed.priority && <Badge>{listed.priority}</Badge>,
    detail: <Candidate {...listed} />,
  };
}

function Candidate({ id, scenario, priority }: Listed): ReactNode {
  const admit = useAct("case admit");
  const reject = useAct("case reject");
  const write = useAct("case draft");
  const [isRejecting, setRejecting] = useState(false);
  const onDecided = useDecided();
  const rejectButton = <Button onClick={() => setRejecting(true)}>Reject</Button>;
  return (
    <Loaded reading={useRead("case show", { id })}>
      {({ yaml, file, missing, candidate, state_tag }) => (
        <>
          <Heading title={scenario ?? id} why={candidate?.why ?? "A draft is part of no plan until it is admitted"} />
          <Card title="The case" aside={file} flush>
            <pre className="approval-text">{yaml.trimEnd()}</pre>
          </Card>
          {missing.length > 0 ? (
            <Actions
              needs="admit"
              errors={[write.error]}
              effect={`It needs ${listOf(missing)} before it can be admitted.`}
            >
              {rejectButton}
              <Button
                variant="primary"
                busy={write.isPending}
                onClick={() =>
                  write.mutate({ id }, { onSuccess: (draft) => onDecided(`Wrote ${draft.file}. Finish it there.`) })
                }
              >
                Write it out as a draft
              </Button>
            </Actions>
          ) : (
            <AdmissionForm
              error={admit.error}
              draft={id}
              priority={priority ?? "P1"}
              onSubmit={async (answers) => {
                const admitted = await admit.mutateAsync({ id, seen: state_tag, ...answers });
                onDecided(`Admitted. Commit ${admitted.file} for it to judge patches.`);
              }}
            >
              <Actions needs="admit" errors={[admit.error]} effect="It is written to the checkout, for you to commit.">
                {rejectButton}
                <Button type="submit" variant="primary" busy={admit.isPending}>
                  Admit case
                </Button>
              </Actions>
            </AdmissionForm>
          )}
          {isRejecting && (
            <NoteDialog
              title="Reject case"
              field={{ label: "Reason" }}
              required
              draft={`reject.${id}`}
              act={reject}
              onClose={() => setRejecting(false)}
              run={(reason) => reject.mutateAsync({ id, reason }).then(() => onDecided("Rejected."))}
            />
          )}
        </>
      )}
    </Loaded>
  );
}
