import { type ReactNode, useEffect, useRef, useState } from "react";
import { useLocation } from "wouter";
import { useKeys } from "../../ui/keys.ts";
import { type TriageAction, TriageButtons } from "../problem/deciding/triage-buttons.tsx";
import { problemPath } from "../problem/problem.ts";
import { ProblemRow } from "./row.tsx";
import { type Entry, type Row, useRows } from "./rows.ts";
import { TriageDialog } from "./triage-dialog.tsx";

const LAST_CURSOR = "hearsay.inbox.cursor";

interface ListProps {
  entries: Entry[];
  size: number;
  empty: ReactNode;
}

/** The cursor holds a problem's id and not a row number, so a live update that reorders the list does not move it. */
export function ProblemList({ entries, size, empty }: ListProps): ReactNode {
  const [cursor, setCursor] = useState(() => {
    const opened = sessionStorage.getItem(LAST_CURSOR);
    return (entries.slice(0, size).find(({ cluster_id }) => cluster_id === opened) ?? entries[0])?.cluster_id;
  });
  const [selected, setSelected] = useState<Row[]>([]);
  const [acting, setActing] = useState<{ verb: TriageAction; problems: Row[] }>();
  const selectedIds = selected.map(({ cluster_id }) => cluster_id);
  const { rows, dropGone } = useRows(entries, size, new Set([cursor, ...selectedIds]));
  const [, go] = useLocation();
  const list = useRef<HTMLUListElement>(null);
  const place = rows.findIndex(({ cluster_id }) => cluster_id === cursor);
  const current = rows[place];
  const targets = selected.length > 0 ? selected : current ? [current] : [];

  useEffect(() => sessionStorage.removeItem(LAST_CURSOR), []);
  useEffect(() => {
    const row = cursor ? list.current?.querySelector('[aria-current="true"]') : undefined;
    row?.scrollIntoView({ block: "nearest" });
    // Focus follows the cursor, for screen readers, unless the person is in the search.
    const focused = document.activeElement;
    if (!row?.contains(focused) && !focused?.closest("search")) row?.querySelector("a")?.focus({ preventScroll: true });
  }, [cursor]);

  function step(by: number): void {
    if (document.activeElement instanceof HTMLElement && document.activeElement.closest("search"))
      document.activeElement.blur();
    setCursor(rows[Math.min(rows.length - 1, Math.max(0, place + by))]?.cluster_id);
  }

  function toggle(row: Row): void {
    const others = selected.filter(({ cluster_id }) => cluster_id !== row.cluster_id);
    setSelected(others.length < selected.length ? others : [...selected, row]);
  }

  function open({ cluster_id }: Row): void {
    sessionStorage.setItem(LAST_CURSOR, cluster_id);
    go(problemPath(cluster_id));
  }

  function moveOn(decided: Row[]): void {
    const remains = (row: Row): boolean =>
      !row.isGone && !decided.some(({ cluster_id }) => cluster_id === row.cluster_id);
    setCursor((rows.slice(Math.max(0, place)).find(remains) ?? rows.findLast(remains))?.cluster_id);
    setSelected([]);
    setActing(undefined);
    dropGone();
  }

  useKeys({
    j: () => step(1),
    k: () => step(-1),
    x: current && (() => toggle(current)),
    Enter: current && (() => open(current)),
    Escape: () => setSelected([]),
  });

  return (
    <>
      {rows.length === 0 ? (
        empty
      ) : (
        <>
          <div className={selected.length > 0 ? "row inbox-bar selecting" : "row inbox-bar"}>
            <label className="row grow muted">
              <input
                type="checkbox"
                checked={selected.length === rows.length}
                onChange={({ target }) => setSelected(target.checked ? rows : [])}
              />
              {selected.length > 0 ? `${selected.length} selected` : "Select all"}
            </label>
            <div className="row inbox-verbs">
              <TriageButtons
                disabled={targets.length === 0}
                onVerb={(verb) => setActing({ verb, problems: targets })}
              />
            </div>
          </div>
          <ul className="inbox-list" aria-label="Problems" ref={list}>
            {rows.map((row) => (
              <ProblemRow
                key={row.cluster_id}
                row={row}
                isCurrent={row === current}
                isSelected={selectedIds.includes(row.cluster_id)}
                onPoint={() => setCursor(row.cluster_id)}
                onToggle={() => toggle(row)}
                onOpen={() => sessionStorage.setItem(LAST_CURSOR, row.cluster_id)}
              />
            ))}
          </ul>
        </>
      )}
      {acting && (
        <TriageDialog {...acting} onCancel={() => setActing(undefined)} onDone={() => moveOn(acting.problems)} />
      )}
    </>
  );
}
