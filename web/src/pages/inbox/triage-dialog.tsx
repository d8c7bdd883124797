import { type ReactNode, useState } from "react";
import { count, oneLine } from "../../../../src/core/text.ts";
import { useRead } from "../../api/hooks.ts";
import { Dialog } from "../../ui/dialog.tsx";
import type { Choice } from "../problem/deciding/choices.ts";
import { DecisionForm } from "../problem/deciding/decision-form.tsx";
import { DuplicateDialog } from "../problem/deciding/duplicate.tsx";
import type { TriageAction } from "../problem/deciding/triage-buttons.tsx";
import type { Entry } from "./rows.ts";

interface TriageProps {
  problems: Entry[];
  onCancel(): void;
  onDone(): void;
}

export function TriageDialog({ verb, ...props }: TriageProps & { verb: TriageAction }): ReactNode {
  return verb === "duplicate" ? <DuplicateDialog {...props} /> : <DecisionDialog first={verb} {...props} />;
}

function DecisionDialog({ first, ...props }: TriageProps & { first: Choice }): ReactNode {
  const { problems, onCancel, onDone } = props;
  const only = problems.length === 1 ? problems[0] : undefined;
  const [choice, setChoice] = useState(first);
  const [isDecided, setDecided] = useState(false);
  const shown = useRead(
    "cluster show",
    { cluster_id: only?.cluster_id ?? "", limit: 1 },
    { enabled: only !== undefined },
  );
  // An answer cached from an earlier visit may be older than the row.
  const current = shown.isFetchedAfterMount ? shown.data : undefined;
  return (
    <Dialog
      title={only ? oneLine(only.title, 120) : `Decide on ${count(problems.length, "problem")}`}
      onClose={isDecided ? onDone : onCancel}
    >
      {only?.best_example?.excerpt && (
        <blockquote className="inbox-quote muted" dir="auto">
          {only.best_example.excerpt}
        </blockquote>
      )}
      <DecisionForm
        {...props}
        current={current}
        choice={choice}
        onChoice={setChoice}
        onOutcomes={() => setDecided(true)}
      />
    </Dialog>
  );
}
