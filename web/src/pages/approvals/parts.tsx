import type { ReactNode } from "react";
import { Link } from "wouter";
import type { Permission } from "../../../../src/core/roles.ts";
import type { ApiError } from "../../api/client.ts";
import { useRead } from "../../api/hooks.ts";
import { Button } from "../../ui/button.tsx";
import { Dialog } from "../../ui/dialog.tsx";
import { Field, Form, useDraft } from "../../ui/form.tsx";
import { Failure } from "../../ui/states.tsx";
import { WithCode } from "../../ui/text.tsx";

interface HeadingProps {
  title: string;
  /** Hearsay's own words on why it waits. */
  why: string;
  link?: { href: string; name: string };
}

/** A first word that is a path or a key keeps its case. */
export function sentence(words: string): string {
  return words.replace(/^\p{L}(?=[\p{L}-]*[,:]?(\s|$))/u, (letter) => letter.toUpperCase()).replace(/[^.?!]$/, "$&.");
}

export function Heading({ title, why, link }: HeadingProps): ReactNode {
  return (
    <header className="approval-heading">
      <div className="grow">
        <h2 dir="auto">{title}</h2>
        <p className="muted">
          <WithCode text={sentence(why)} />
        </p>
      </div>
      {link && (
        <Link className="button" href={link.href}>
          {link.name}
        </Link>
      )}
    </header>
  );
}

/** Null for no lines, so that `Facts` leaves the name out too. */
export function bullets(lines: readonly string[]): ReactNode {
  if (lines.length < 2) return lines[0] ?? null;
  return (
    <ul className="approval-bullets">
      {lines.map((line, place) => (
        <li key={place}>{line}</li>
      ))}
    </ul>
  );
}

export function useMay(permission: Permission): boolean | undefined {
  return useRead("whoami", {}).data?.permissions.includes(permission);
}

interface ActionsProps {
  needs: Permission;
  errors: Array<ApiError | null>;
  /** What the main button will do. */
  effect?: string;
  children: ReactNode;
}

export function Actions({ needs, errors, effect, children }: ActionsProps): ReactNode {
  const may = useMay(needs);
  return (
    <footer className="approval-actions stack">
      <Failure error={errors.find(Boolean) ?? null} />
      <fieldset className="row end" disabled={!may}>
        <span className="muted">{may === false ? "Your role may read this, but not decide on it." : effect}</span>
        {children}
      </fieldset>
    </footer>
  );
}

interface ReasonProps {
  title: string;
  label: string;
  hint?: string;
  required?: boolean;
  draft: string;
  act: { error: ApiError | null; isPending: boolean };
  onSubmit(reason: string): Promise<unknown>;
  onClose(): void;
}

export function ReasonDialog({ title, label, hint, required, draft, act, onSubmit, onClose }: ReasonProps): ReactNode {
  const [reason, setReason] = useDraft(draft);
  function done(): void {
    setReason("");
    onClose();
  }
  return (
    <Dialog title={title} onClose={onClose}>
      <Form onSubmit={() => void onSubmit(reason.trim()).then(done, () => {})}>
        <Field label={label} hint={hint ?? (required ? undefined : "optional")}>
          <textarea rows={3} required={required} value={reason} onChange={(event) => setReason(event.target.value)} />
        </Field>
        <Failure error={act.error} />
        <div className="row end">
          <Button type="submit" variant="primary" busy={act.isPending}>
            {title}
          </Button>
        </div>
      </Form>
    </Dialog>
  );
}
