import { type ReactNode, useDeferredValue, useState } from "react";
import { count, oneLine } from "../../../../../src/core/text.ts";
import { useAct, useRead } from "../../../api/hooks.ts";
import { Status } from "../../../ui/badge.tsx";
import { Button } from "../../../ui/button.tsx";
import { Dialog } from "../../../ui/dialog.tsx";
import { Field, Form, useDraft } from "../../../ui/form.tsx";
import { Failure } from "../../../ui/states.tsx";
import type { Problem, SeenProblem } from "../problem.ts";
import { useUndoToast } from "./undo.ts";
import "./deciding.css";

const MAX_OPTIONS = 6;
type Original = Pick<Problem, "cluster_id" | "title" | "status">;

interface DuplicateProps {
  problems: SeenProblem[];
  onCancel(): void;
  onDone(survivor: string): void;
}

/** Merges problems into one that the person picks: a suggested match, or any that a search finds. */
export function DuplicateDialog({ problems, onCancel, onDone }: DuplicateProps): ReactNode {
  const ids = problems.map(({ cluster_id }) => cluster_id);
  const [first = ""] = ids;
  const [words, setWords] = useState("");
  const [chosen, setChosen] = useState<Original>();
  const [note, setNote] = useDraft(`duplicate.${first}`);
  const search = useDeferredValue(words.trim());
  const shown = useRead("cluster show", { cluster_id: first, limit: 1 });
  const found = useRead(
    "cluster list",
    { search, limit: MAX_OPTIONS + 1 },
    { enabled: search !== "", keepPrevious: true },
  );
  const merge = useAct("cluster merge");
  const announce = useUndoToast();

  // When several problems are merged, one of them can be the original.
  const own = shown.data && ids.length > 1 ? [shown.data] : [];
  const offered: Original[] = search ? (found.data ?? []) : [...own, ...(shown.data?.matches ?? [])];
  const options = offered.filter(({ cluster_id }) => ids.length > 1 || cluster_id !== first).slice(0, MAX_OPTIONS);
  if (chosen && !options.some(({ cluster_id }) => cluster_id === chosen.cluster_id)) options.unshift(chosen);

  function submit(): void {
    if (!chosen || merge.isPending) return;
    const request = { cluster_id: chosen.cluster_id, others: ids, reason: note.trim() || undefined };
    merge.mutate(request, {
      onSuccess({ cluster_id, title }) {
        setNote("");
        announce(`Merged into: ${oneLine(title, 60)}`, cluster_id);
        onDone(cluster_id);
      },
    });
  }

  return (
    <Dialog title={ids.length > 1 ? `Merge ${count(ids.length, "problem")}` : "Mark as duplicate"} onClose={onCancel}>
      <Form error={merge.error} onSubmit={submit}>
        {ids.length === 1 && (
          <strong className="truncate" dir="auto">
            {problems[0]?.title}
          </strong>
        )}
        <Field label="Find the original">
          <input type="search" maxLength={200} value={words} onChange={(event) => setWords(event.target.value)} />
        </Field>
        <fieldset className="originals">
          <legend className="muted">{search ? "Found" : "Suggested"}</legend>
          {options.map((option) => (
            <label key={option.cluster_id} className="row">
              <input
                type="radio"
                name="original"
                checked={option.cluster_id === chosen?.cluster_id}
                onChange={() => setChosen(option)}
              />
              <span className="grow truncate" dir="auto">
                {option.title}
              </span>
              <Status status={option.status} />
            </label>
          ))}
          {options.length === 0 && !(search ? found : shown).isPending && (
            <p>
              {search ? "No other problem has all of these words." : "Nothing looks alike. Search for it by its words."}
            </p>
          )}
        </fieldset>
        <Field name="reason" label="Note" hint="optional">
          <textarea rows={2} dir="auto" value={note} onChange={(event) => setNote(event.target.value)} />
        </Field>
        <Failure error={merge.error ?? found.error ?? shown.error} />
        <div className="row end form-foot">
          <span className="muted">The reports come along. You can undo it.</span>
          <Button onClick={onCancel}>Cancel</Button>
          <Button type="submit" variant="primary" busy={merge.isPending} disabled={!chosen}>
            Merge
          </Button>
        </div>
      </Form>
    </Dialog>
  );
}
