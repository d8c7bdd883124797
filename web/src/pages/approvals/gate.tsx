import type { ReactNode } from "react";
import type { Priority } from "../../../../src/core/cases/case.ts";
import { useMay } from "../../api/hooks.ts";
import { Field, Form, useDraft } from "../../ui/form.tsx";
import { Card } from "../../ui/page.tsx";

const QUESTIONS = [
  ["real", "Is it real?", "Does it happen to users, or is it promised to them?"],
  ["new", "Is it new?", "What does it show that no other case does?"],
  ["decidable", "Is it decidable?", "What tells a pass from a failure?"],
] as const;

const PRIORITIES: Record<Priority, string> = {
  P0: "P0: critical; without evidence it blocks a plan",
  P1: "P1: high; without evidence it blocks a plan",
  P2: "P2: normal",
  P3: "P3: low",
};

type Answers = Record<(typeof QUESTIONS)[number][0], string> & { priority: Priority };

interface GateProps {
  draft: string;
  priority: Priority;
  onSubmit(answers: Answers): Promise<unknown>;
  /** The buttons, of which one submits. */
  children: ReactNode;
}

/** The four questions that a case and a baseline both have to pass. */
export function Gate({ draft: key, priority, onSubmit, children }: GateProps): ReactNode {
  const [draft, setDraft] = useDraft(`gate.${key}`);
  const may = useMay("admit");
  const answers: Answers = draft ? JSON.parse(draft) : { real: "", new: "", decidable: "", priority };
  const answer = (name: keyof Answers) => (event: { target: { value: string } }) =>
    setDraft(JSON.stringify({ ...answers, [name]: event.target.value }));
  return (
    <Form
      onSubmit={() =>
        void onSubmit(answers).then(
          () => setDraft(""),
          () => {},
        )
      }
    >
      {may && (
        <Card title="The gate">
          {QUESTIONS.map(([name, label, hint]) => (
            <Field key={name} label={label} hint={hint}>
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
