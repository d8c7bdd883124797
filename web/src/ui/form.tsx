import {
  createContext,
  type KeyboardEvent,
  type ReactNode,
  useContext,
  useLayoutEffect,
  useRef,
  useState,
} from "react";
import { respell } from "../../../src/core/errors.ts";
import type { ApiError } from "../api/client.ts";
import { WithCode } from "./text.tsx";

interface FormErrorState {
  error?: ApiError | null;
  /** The error that a field is showing, which `Failure` then leaves out. */
  placed?: ApiError;
  setPlaced?(error: ApiError | undefined): void;
}

export const FormError = createContext<FormErrorState>({});

interface FieldProps {
  label: string;
  hint?: string;
  /** The operation's input field. An error about it is shown under the control, which gets the focus. */
  name?: string;
  children: ReactNode;
}

export function Field({ label, hint, name = "", children }: FieldProps): ReactNode {
  const { error, setPlaced } = useContext(FormError);
  const own = error?.field === name ? error : undefined;
  const element = useRef<HTMLLabelElement>(null);
  useLayoutEffect(() => {
    if (!own) return;
    setPlaced?.(own);
    element.current?.closest("details")?.setAttribute("open", "");
    element.current?.control?.focus();
    return () => setPlaced?.(undefined);
  }, [own, setPlaced]);
  // The hint for bad input points to the API's description, which is no help beside a form.
  const text = own?.code === "invalid_input" ? own.message : `${own?.message} ${own?.hint}`;
  return (
    // biome-ignore lint/a11y/noLabelWithoutControl: the control is the child
    <label className="field" ref={element}>
      <span>
        {label} {hint && <small>{hint}</small>}
      </span>
      {children}
      {own && (
        <small role="alert">
          <WithCode text={respell(text, new Map([[name, label]]))} />
        </small>
      )}
    </label>
  );
}

interface FormProps {
  onSubmit(): void;
  /** What its last submission was refused with. */
  error?: ApiError | null;
  children: ReactNode;
}

/** Ctrl-Enter or Cmd-Enter submits it from any field. */
export function Form({ onSubmit, error, children }: FormProps): ReactNode {
  const [placed, setPlaced] = useState<ApiError>();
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
      <FormError value={{ error, placed, setPlaced }}>{children}</FormError>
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
