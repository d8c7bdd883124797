import type { ChangeEvent, ReactNode } from "react";
import { Field } from "../../../ui/form.tsx";
import type { Answers, Question } from "./choices.ts";

interface QuestionsProps {
  questions: Question[];
  answers: Answers;
  onChange(answers: Answers): void;
}

export function Questions({ questions, answers, onChange }: QuestionsProps): ReactNode {
  function renderControl({ name, control, required }: Question): ReactNode {
    const shared = {
      name,
      required,
      value: answers[name] ?? "",
      onChange: ({ target }: ChangeEvent<HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement>) =>
        onChange({ ...answers, [name]: target.value }),
    };
    if (control === "paragraph" || control === "lines") return <textarea rows={2} dir="auto" {...shared} />;
    if (typeof control === "string")
      return <input type={control} min={control === "number" ? 1 : undefined} {...shared} />;
    return (
      <select {...shared}>
        {Object.entries(control).map(([value, words]) => (
          <option key={value} value={value}>
            {words}
          </option>
        ))}
      </select>
    );
  }
  return (
    <div className="questions">
      {questions.map((question) => (
        <Field key={question.name} name={question.name} label={question.label} hint={question.hint}>
          {renderControl(question)}
        </Field>
      ))}
    </div>
  );
}
