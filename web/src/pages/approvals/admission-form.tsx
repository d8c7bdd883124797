import type { ReactNode } from "react";
import type { Priority } from "../../../../src/core/cases/case.ts";
import { ADMISSION_QUESTIONS } from "../../../../src/core/wording/admission.ts";
import type { ApiError } from "../../api/client.ts";
import { useMay } from "../../api/hooks.ts";
import { Field, Form, useDraft } from "../../ui/form.tsx";
import { Card } from "../../ui/page.tsx";

const QUESTIONS = [
  ["real", "Is it real?"],
  ["new", "Is it new?"],
  ["decidable", "Is it decidable?"],
] as const;

const PRIORITIES: Record<Priority, string> = {
  P0: "P0: critical; without evidence it blocks a plan",
  P1: "P1: high; without evidence it blocks a plan",
  P2: "P2: normal",
  P3: "P3: low",
};

type Answers = Record<(typeof QUESTIONS)[number][0], string> & { priority: Priority };

interface AdmissionFormProps {
  draft: string;
  priority: Priority;
  error: ApiError | null;
  onSubmit(answers: Answers): Promise<unknown>;
  /** The buttons, of which one submits. */
  children: ReactNode;
}

/** Asks the four questions that admit a case or approve a baseline. */
export function AdmissionForm({ draft: key, priority, error, onSubmit, children }: AdmissionFormProps): ReactNode {
  const [draft, setDraft] = useDraft(`admission.${key}`);
  const may = useMay("admit");
  const answers: Answers = draft ? JSON.parse(draft) : { real: "", new: "", decidable: "", priority };
  const answer = (name: keyof Answers) => (event: { target: { value: string } }) =>
    setDraft(JSON.stringify({ ...answers, [name]: event.target.value }));
  return (
    <Form
      error={error}
      onSubmit={() =>
        void onSubmit(answers).then(
          () => setDraft(""),
          () => {},
        )
      }
    >
      {may && (
        <Card title="Four questions">
          {QUESTIONS.map(([name, label]) => (
            <Field key={name} name={name} label={label} hint={ADMISSION_QUESTIONS[name]}>
              <input required value={answers[name]} onChange={answer(name)} />
            </Field>
          ))}
          <Field label="How important is it?">
            <select value={answers.priority} onChange={answer("priority")}>
              {Object.entries(PRIORITIES).map(([value, words]) => (
                <option key={value} value={value}>
                  {words}
                </option>
              ))}
            </select>
          </Field>
        </Card>
      )}
      {children}
    </Form>
  );
}
