import { type ReactNode, useState } from "react";
import { Link } from "wouter";
import type { Permission } from "../../../../src/core/roles.ts";
import type { ApiError } from "../../api/client.ts";
import { useMay } from "../../api/hooks.ts";
import { Button } from "../../ui/button.tsx";
import { NoteDialog, type NoteDialogProps } from "../../ui/note-dialog.tsx";
import { Failure } from "../../ui/states.tsx";
import { WithCode } from "../../ui/text.tsx";
import { useDecided } from "./queue.tsx";

interface HeadingProps {
  title: string;
  /** Why it waits. Backticks become code, so it must be Hearsay's own text. */
  why: string;
  link?: { href: string; name: string };
}

/** Adds a capital and a full stop. A first word such as `src/a.js` or `checks.test` keeps its case. */
export function asSentence(words: string): string {
  return words.replace(/^\p{L}(?=[\p{L}-]*[,:]?(\s|$))/u, (letter) => letter.toUpperCase()).replace(/[^.?!]$/, "$&.");
}

export function Heading({ title, why, link }: HeadingProps): ReactNode {
  return (
    <header className="approval-heading">
      <div className="grow">
        <h2 dir="auto">{title}</h2>
        <p className="muted">
          <WithCode text={asSentence(why)} />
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

/** A bulleted list, or a single line as it is. With no lines it is null, so that `Facts` leaves the row out. */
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

interface DismissProps {
  proposal_id: string;
  act: NoteDialogProps["act"];
  run(reason: string | undefined): Promise<unknown>;
}

/** Asks for a reason, then dismisses a proposed decision or a proposed change to the lessons. */
export function DismissButton({ proposal_id, act, run }: DismissProps): ReactNode {
  const [isOpen, setOpen] = useState(false);
  const onDecided = useDecided();
  return (
    <>
      <Button onClick={() => setOpen(true)}>Dismiss</Button>
      {isOpen && (
        <NoteDialog
          title="Dismiss proposal"
          field={{ label: "Reason" }}
          draft={`dismiss.${proposal_id}`}
          act={act}
          run={(reason) => run(reason || undefined).then(() => onDecided("Dismissed."))}
          onClose={() => setOpen(false)}
        />
      )}
    </>
  );
}
