import { type ReactNode, useState } from "react";
import { count, oneLine } from "../../../../../src/core/text.ts";
import type { InputOf, ResultOf } from "../../../api/client.ts";
import { useAct } from "../../../api/hooks.ts";
import { Button } from "../../../ui/button.tsx";
import { Form, useDraft } from "../../../ui/form.tsx";
import { Failure } from "../../../ui/states.tsx";
import { useToast } from "../../../ui/toast.tsx";
import { canBeDecided, type Problem, type SeenProblem } from "../problem.ts";
import { ChangedNotice } from "./changed-notice.tsx";
import { type Answers, CHOICES, type Choice, isChoice, type Question, toOperationInput } from "./choices.ts";
import { Outcomes } from "./outcomes.tsx";
import { Questions } from "./questions.tsx";
import "./deciding.css";

interface DecisionFormProps {
  /** Only the first value is used, so that a live update does not count as something that the person has seen. */
  problems: SeenProblem[];
  /** With a single problem, its latest state. */
  current?: Problem;
  choice: Choice;
  onChoice(choice: Choice): void;
  onCancel(): void;
  /** Called once a decision on several problems is made, and its results are shown. */
  onOutcomes?(): void;
  onDone(): void;
}

export function DecisionForm(props: DecisionFormProps): ReactNode {
  const { problems, current, choice, onChoice, onCancel, onOutcomes, onDone } = props;
  const [seen, setSeen] = useState(problems);
  const only = seen.length === 1 ? seen[0] : undefined;
  const [draftKey] = useState(`decision.${only?.cluster_id ?? "several"}`);
  const [draft, setDraft] = useDraft(draftKey);
  const [outcomes, setOutcomes] = useState<ResultOf<"cluster decide">>();
  const [triage, close, bulk] = [useAct("triage"), useAct("cluster close"), useAct("cluster decide")];
  const toast = useToast();

  const answers: Answers = JSON.parse(draft || "{}");
  const { name, done, effect, ...form } = CHOICES[choice];
  const applies = ({ singleOnly }: Question): boolean => !singleOnly || only !== undefined;
  const [questions, more] = [form.questions.filter(applies), form.more.filter(applies)];
  const act = !only ? bulk : choice === "close" ? close : triage;
  const isOutdated = only && current && current.state_tag !== only.state_tag && !act.isPending && !act.isSuccess;
  const isPossible = !current || (choice === "close" ? current.status !== "closed" : canBeDecided(current.status));

  async function submit(): Promise<void> {
    const input = toOperationInput([...questions, ...more], answers);
    if (!only) {
      const chosen = { cluster_ids: seen.map((each) => each.cluster_id), seen: seen.map((each) => each.state_tag) };
      const result = await bulk.mutateAsync({ ...input, ...chosen, decision: choice } as InputOf<"cluster decide">);
      if (result.refused === 0) setDraft("");
      onOutcomes?.();
      return setOutcomes(result);
    }
    const request = { ...input, cluster_id: only.cluster_id, seen: only.state_tag };
    if (choice === "close") await close.mutateAsync(request as InputOf<"cluster close">);
    else await triage.mutateAsync({ ...request, decision: choice } as InputOf<"triage">);
    setDraft("");
    toast({ message: `${done}: ${oneLine(only.title, 60)}` });
    onDone();
  }

  function goOn(problem: Problem): void {
    act.reset();
    setSeen([problem]);
  }

  if (outcomes) return <Outcomes outcomes={outcomes} onClose={onDone} />;
  const fields = { answers, onChange: (typed: Answers) => setDraft(JSON.stringify(typed)) };
  return (
    // The error is dropped here, because `Failure` shows it from the mutation.
    <Form error={act.error} onSubmit={() => act.isPending || void submit().catch(() => {})}>
      <fieldset className="tabs choices" aria-label="Decision">
        {Object.keys(CHOICES)
          .filter(isChoice)
          .map((each) => (
            <button key={each} type="button" aria-pressed={each === choice} onClick={() => onChoice(each)}>
              {CHOICES[each].name}
            </button>
          ))}
      </fieldset>
      <Questions questions={questions} {...fields} />
      {more.length > 0 && (
        <details className="more-questions">
          <summary className="muted">{choice === "accept" ? "Contract and grounds" : "More to record"}</summary>
          <Questions questions={more} {...fields} />
        </details>
      )}
      {isOutdated && (
        <ChangedNotice seen={only} current={current} onGoOn={isPossible ? () => goOn(current) : undefined} />
      )}
      <Failure error={isOutdated && act.error?.code === "changed_meanwhile" ? null : act.error} />
      <div className="row end form-foot">
        <span className="muted">{effect}</span>
        <Button onClick={onCancel}>Cancel</Button>
        <Button type="submit" variant="primary" busy={act.isPending} disabled={isOutdated}>
          {name} {only ? "problem" : count(seen.length, "problem")}
        </Button>
      </div>
    </Form>
  );
}
