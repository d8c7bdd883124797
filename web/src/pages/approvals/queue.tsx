import { useIsMutating } from "@tanstack/react-query";
import { createContext, type MouseEvent, type ReactNode, useContext, useEffect, useRef, useState } from "react";
import { Link, useSearchParams } from "wouter";
import { Button } from "../../ui/button.tsx";
import { useKeys } from "../../ui/keys.ts";
import { useToast } from "../../ui/toast.tsx";

const PAGE_SIZE = 100;

export interface QueueEntry {
  id: string;
  title: string;
  note: string;
  badge: ReactNode;
  detail: ReactNode;
}

const DecidedContext = createContext<(message: string) => void>(() => {});

/** After a decision, shows the message and lets the next item open once this one has left the list. */
export function useDecided(): (message: string) => void {
  return useContext(DecidedContext);
}

/** The second half of a double click would land on the next item's button. */
function ignoreDoubleClick(event: MouseEvent): void {
  if (event.detail < 2 || !(event.target instanceof Element && event.target.closest("button"))) return;
  event.preventDefault();
  event.stopPropagation();
}

interface QueueProps {
  tab: string;
  name: string;
  entries: QueueEntry[];
  /** Shown when there are no entries. */
  children: ReactNode;
}

/** A list, with one item open. An item that someone else decides stays open, with whatever was typed in it. */
export function Queue({ tab, name, entries, children }: QueueProps): ReactNode {
  const [query, setQuery] = useSearchParams();
  const [length, setLength] = useState(PAGE_SIZE);
  const [decidedId, setDecidedId] = useState<string>();
  const last = useRef<{ entry: QueueEntry; place: number }>(undefined);
  const list = useRef<HTMLUListElement>(null);
  const toast = useToast();
  // A live update can remove the item before our own request is answered. That is not someone else's decision.
  const isActing = useIsMutating() > 0;
  // An approved task stays in the list to be merged, and leaves it while that runs. It must stay open for the result.
  useEffect(() => {
    if (isActing) setDecidedId(undefined);
  }, [isActing]);

  const wanted = query.get("item") ?? last.current?.entry.id;
  const listed = entries.find(({ id }) => id === wanted);
  const gone = !listed && wanted !== decidedId && wanted === last.current?.entry.id ? last.current?.entry : undefined;
  const open = listed ?? gone ?? entries[last.current?.place ?? 0] ?? entries.at(-1);
  const place = open && !gone ? entries.indexOf(open) : (last.current?.place ?? 0);
  const openId = open?.id;
  const isInUrl = query.get("tab") === tab && query.get("item") === (openId ?? null);
  useEffect(() => {
    last.current = open && { entry: open, place };
  });
  useEffect(() => {
    if (!isInUrl) setQuery(openId ? { tab, item: openId } : { tab }, { replace: true });
  }, [isInUrl, tab, openId, setQuery]);

  function move(to: number): void {
    const entry = entries[to];
    if (!entry) return;
    setQuery({ tab, item: entry.id }, { replace: true });
    list.current?.querySelectorAll("a")[to]?.focus();
  }
  useKeys({ j: () => move(gone ? place : place + 1), k: () => move(place - 1) });

  if (!open) return children;
  const onDecided = (message: string): void => {
    setDecidedId(open.id);
    toast({ message });
  };
  return (
    <div className="queue">
      <ul ref={list} aria-label={name}>
        {entries.slice(0, Math.max(length, place + 2)).map(({ id, title, note, badge }) => (
          <li key={id}>
            <Link replace href={`/approvals?${new URLSearchParams({ tab, item: id })}`} aria-current={id === open.id}>
              <strong className="truncate" dir="auto">
                {title}
              </strong>
              {badge}
              <span className="muted truncate">{note}</span>
            </Link>
          </li>
        ))}
        {entries.length > length && (
          <li>
            <Button variant="ghost" onClick={() => setLength(length + PAGE_SIZE)}>
              Show more
            </Button>
          </li>
        )}
      </ul>
      <article key={open.id} className="stack" aria-label={open.title} onClickCapture={ignoreDoubleClick}>
        {gone && !isActing && (
          <div className="notice warn" role="status">
            <span className="grow">This no longer waits here. Anything that you typed is still below.</span>
            <Button onClick={() => setDecidedId(open.id)}>Close</Button>
          </div>
        )}
        <DecidedContext value={onDecided}>{open.detail}</DecidedContext>
      </article>
    </div>
  );
}
