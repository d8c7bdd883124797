import type { ReactNode } from "react";
import type { ApiError } from "../api/client.ts";
import { Button } from "./button.tsx";
import { Dialog } from "./dialog.tsx";
import { Field, Form, useDraft } from "./form.tsx";
import { Failure } from "./states.tsx";

export interface NoteDialogProps {
  title: string;
  /** On the button. Left out, the title. */
  verb?: string;
  /** The input that takes the note. Left out, `reason`. */
  field?: { name?: string; label: string; hint?: string };
  /** What the action will do, shown beside its button. */
  effect?: string;
  /** The key under which `useDraft` keeps the typed note. */
  draft: string;
  required?: boolean;
  /** The mutation that `run` starts. */
  act: { isPending: boolean; error: ApiError | null; reset(): void };
  run(note: string): Promise<unknown>;
  onClose(): void;
}

/** A dialog that asks for a note, and then runs an action with it. */
export function NoteDialog(props: NoteDialogProps): ReactNode {
  const { title, verb = title, field, effect, draft, required, act, run, onClose } = props;
  const [note, setNote] = useDraft(draft);
  function close(): void {
    act.reset();
    onClose();
  }
  async function submit(): Promise<void> {
    await run(note.trim());
    setNote("");
    close();
  }
  return (
    <Dialog title={title} onClose={close}>
      <Form error={act.error} onSubmit={() => act.isPending || void submit().catch(() => {})}>
        <Field name="reason" label="Note" hint={required ? "why" : "optional"} {...field}>
          <textarea
            rows={3}
            dir="auto"
            required={required}
            value={note}
            onChange={(event) => setNote(event.target.value)}
          />
        </Field>
        <Failure error={act.error} />
        <div className="row end form-foot">
          <span className="muted">{effect}</span>
          <Button onClick={close}>Cancel</Button>
          <Button type="submit" variant="primary" busy={act.isPending}>
            {verb}
          </Button>
        </div>
      </Form>
    </Dialog>
  );
}
