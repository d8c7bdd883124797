import { type KeyboardEvent, type ReactNode, useState } from "react";

interface FieldProps {
  label: string;
  hint?: string;
  children: ReactNode;
}

export function Field({ label, hint, children }: FieldProps): ReactNode {
  return (
    // biome-ignore lint/a11y/noLabelWithoutControl: the control is the child
    <label className="field">
      <span>
        {label} {hint && <small>{hint}</small>}
      </span>
      {children}
    </label>
  );
}

/** Ctrl-Enter or Cmd-Enter submits it from any field. */
export function Form({ onSubmit, children }: { onSubmit(): void; children: ReactNode }): ReactNode {
  function onKeyDown(event: KeyboardEvent<HTMLFormElement>): void {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) event.currentTarget.requestSubmit();
  }
  return (
    <form
      className="stack"
      onKeyDown={onKeyDown}
      onSubmit={(event) => {
        event.preventDefault();
        onSubmit();
      }}
    >
      {children}
    </form>
  );
}

/** Typed text that survives a closed dialog, a reload and an error, until it is set to "". `key` must not change. */
export function useDraft(key: string): [string, (text: string) => void] {
  const name = `hearsay.draft.${key}`;
  const [text, setText] = useState(() => sessionStorage.getItem(name) ?? "");
  function keep(typed: string): void {
    if (typed === "") sessionStorage.removeItem(name);
    else sessionStorage.setItem(name, typed);
    setText(typed);
  }
  return [text, keep];
}
