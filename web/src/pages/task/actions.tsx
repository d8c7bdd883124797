import { type UseMutationResult, useMutation, useQueryClient } from "@tanstack/react-query";
import { type ChangeEvent, type ReactNode, useState } from "react";
import { shortCommit } from "../../../../src/core/text.ts";
import type { TaskAction } from "../../../../src/domain/tasks/eligibility.ts";
import type { ApiError } from "../../api/client.ts";
import { useRead } from "../../api/hooks.ts";
import { inWords } from "../../ui/badge.tsx";
import { Button } from "../../ui/button.tsx";
import { Dialog } from "../../ui/dialog.tsx";
import { Field, Form, useDraft } from "../../ui/form.tsx";
import { Failure } from "../../ui/states.tsx";
import { useToast } from "../../ui/toast.tsx";
import { ACTION_FORMS, type Answers } from "./action-forms.ts";
import type { TaskView } from "./words.ts";

type Acting = UseMutationResult<TaskView, ApiError, Answers & { action: TaskAction }>;

/** An action, with the task as it was on screen when it was chosen. */
interface Chosen {
  action: TaskAction;
  seen: TaskView;
}

export function Actions({ task }: { task: TaskView }): ReactNode {
  const permissions = useRead("whoami", {}).data?.permissions;
  const [chosen, setChosen] = useState<Chosen>();
  const queries = useQueryClient();
  const toast = useToast();
  const acting: Acting = useMutation({
    mutationFn: ({ action, ...answers }) => ACTION_FORMS[action].run(answers),
    onSuccess: (_, { action }) => toast({ message: ACTION_FORMS[action].done }),
    onSettled: () => void queries.invalidateQueries(),
  });
  function choose(action: TaskAction): void {
    const open = (): void => setChosen({ action, seen: task });
    acting.reset();
    if (ACTION_FORMS[action].consequence) open();
    else acting.mutate({ action, task_id: task.task_id, head: "", text: "", gate: "" }, { onError: open });
  }
  const allowed = task.actions.filter(({ permission }) => permissions?.includes(permission));
  const isLimited = permissions && allowed.length === 0 && task.actions.length > 0;
  return (
    <>
      {isLimited && <span className="muted">Your role cannot act on this now.</span>}
      {allowed.toReversed().map(({ name }) => (
        <Button
          key={name}
          variant={ACTION_FORMS[name].variant === "danger" ? "ghost" : ACTION_FORMS[name].variant}
          busy={acting.isPending}
          onClick={() => choose(name)}
        >
          {ACTION_FORMS[name].name}
        </Button>
      ))}
      {chosen && <ActionDialog {...chosen} acting={acting} onClose={() => setChosen(undefined)} />}
    </>
  );
}

function ActionDialog({ action, seen, acting, onClose }: Chosen & { acting: Acting; onClose(): void }): ReactNode {
  const { name, variant = "primary", consequence, field } = ACTION_FORMS[action];
  const { task_id, waivable } = seen;
  const head = seen.head ?? "";
  const [text, setText] = useDraft(`task.${task_id}.${action}`);
  const [gate, setGate] = useState(waivable[0] ?? "");
  const isOnHead = ["approve", "request_changes", "publish", "merge", "waive"].includes(action);
  const control = {
    value: text,
    required: !field?.isOptional,
    onChange: (event: ChangeEvent<{ value: string }>) => setText(event.currentTarget.value),
  };
  function finish(): void {
    setText("");
    onClose();
  }
  function submit(): void {
    if (!acting.isPending) acting.mutate({ action, task_id, head, text, gate }, { onSuccess: finish });
  }
  return (
    <Dialog title={isOnHead ? `${name}: ${shortCommit(head)}` : name} onClose={onClose}>
      <Form error={acting.error} onSubmit={submit}>
        {consequence && <p className="muted">{consequence}</p>}
        {action === "waive" && (
          <Field label="Gate">
            <select value={gate} onChange={(event) => setGate(event.target.value)}>
              {waivable.map((code) => (
                <option key={code} value={code}>
                  {inWords(code)}
                </option>
              ))}
            </select>
          </Field>
        )}
        {field && (
          <Field name={field.name} label={field.label} hint={field.hint}>
            {field.isOneLine ? <input {...control} /> : <textarea rows={4} {...control} />}
          </Field>
        )}
        <Failure error={acting.error} />
        <div className="row end">
          <Button variant="ghost" onClick={onClose}>
            Not now
          </Button>
          <Button type="submit" variant={variant} busy={acting.isPending}>
            {name}
          </Button>
        </div>
      </Form>
    </Dialog>
  );
}
