import { type ReactNode, useMemo, useState } from "react";
import { count } from "../../../src/core/text.ts";
import { Badge } from "./badge.tsx";
import { Button } from "./button.tsx";
import { type DiffFile, type DiffLine, readPatch } from "./read-patch.ts";
import "./diff.css";

const OPEN_FILE_LINES = 300;
const OPEN_LINES = 1000;
const LINES_AT_ONCE = 2000;
const SIGNS = { same: " ", added: "+", removed: "-", note: " " };
// Zero-width and text-direction characters can disguise code, so they are shown as U+202E and the like.
const INVISIBLE = /([\u200b\u202a-\u202e\u2066-\u2069\ufeff])/;

/** A unified diff, file by file. Long files, and those late in a long diff, start folded. */
export function Diff({ patch }: { patch: string }): ReactNode {
  const files = useMemo(() => readPatch(patch), [patch]);
  if (files.length === 0) return <p className="muted">No file changes.</p>;
  let room = OPEN_LINES;
  return (
    <div className="diff">
      {files.map((file, place) => {
        const fits = file.lines.length <= Math.min(room, OPEN_FILE_LINES);
        if (fits) room -= file.lines.length;
        return <FileDiff key={`${place} ${file.path}`} file={file} startsOpen={fits} />;
      })}
    </div>
  );
}

function FileDiff({ file: { path, notes, lines }, startsOpen }: { file: DiffFile; startsOpen: boolean }): ReactNode {
  const [isOpen, setOpen] = useState(startsOpen);
  const [shown, setShown] = useState(LINES_AT_ONCE);
  const total = (wanted: DiffLine["kind"]): number => lines.filter(({ kind }) => kind === wanted).length;
  return (
    <details open={isOpen} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>
        <span className="diff-path">{showInvisible(path || "Changes")}</span>
        {notes.map((note) => (
          <Badge key={note}>{showInvisible(note)}</Badge>
        ))}
        <span className="diff-counts number">
          {!isOpen && <span className="muted">Folded</span>}
          <span className="added">+{total("added")}</span>
          <span className="removed">−{total("removed")}</span>
        </span>
      </summary>
      {isOpen &&
        lines.slice(0, shown).map(({ kind, text, before, after }, place) => (
          <div key={place} className={`diff-line ${kind}`}>
            <span aria-hidden>{before}</span>
            <span aria-hidden>{after}</span>
            <span>{SIGNS[kind]}</span>
            <span>{showInvisible(text)}</span>
          </div>
        ))}
      {isOpen && lines.length > shown && (
        <Button variant="ghost" onClick={() => setShown(shown + LINES_AT_ONCE)}>
          Show more of {count(lines.length - shown, "remaining line")}
        </Button>
      )}
    </details>
  );
}

function showInvisible(text: string): ReactNode {
  return text
    .split(INVISIBLE)
    .map((part, place) =>
      place % 2 === 0 ? part : <mark key={place}>U+{part.charCodeAt(0).toString(16).toUpperCase()}</mark>,
    );
}
