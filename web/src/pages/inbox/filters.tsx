import { CircleHelp, Search } from "lucide-react";
import { type ReactNode, useEffect, useId, useRef, useState } from "react";
import type { ApiError } from "../../api/client.ts";
import { Button } from "../../ui/button.tsx";
import { Dialog } from "../../ui/dialog.tsx";
import { useKeys } from "../../ui/keys.ts";
import { Facts } from "../../ui/page.tsx";
import { Failure } from "../../ui/states.tsx";
import { WithCode } from "../../ui/text.tsx";
import { type InboxView, parseSort, SORTS } from "./view.ts";

const CHIPS = {
  Bugs: "kind:bug",
  Requests: "kind:feature",
  Questions: "kind:question",
  Critical: "is:critical",
  "New this week": "is:new",
  "3+ people": "people:>2",
  Reproduced: "is:reproduced",
};
const SYNTAX = {
  Text: '`export` `"dark mode"`',
  Kind: "`kind:bug` `kind:feature` `kind:question`",
  Status: "`status:deferred` `status:accepted`",
  Trait: "`is:critical` `is:new` `is:reproduced` `is:uncertain`",
  Origin: "`source:discord` `scope:help` `author:NAME` `label:ui` `lang:zh`",
  Environment: "`os:windows` `version:1.2`",
  Time: "`since:7d` `before:2027-01-31`",
  Size: "`people:>2` `reports:<=5`",
  Either: "`kind:bug,feature`",
  Not: "`-os:windows`",
};

/** A quotation is one token, so that a chip never edits what is inside it. */
function splitQuery(query: string): string[] {
  return query.match(/\S*?"(?:[^"\\]|\\.)*"(?!\S)|\S+/g) ?? [];
}

/** A problem has one kind, so one kind's chip replaces another's. */
function toggleChip(tokens: string[], chip: string): string[] {
  if (tokens.includes(chip)) return tokens.filter((token) => token !== chip);
  return [...tokens.filter((token) => !(chip.startsWith("kind:") && token.startsWith("kind:"))), chip];
}

interface FiltersProps {
  view: InboxView;
  fault: ApiError | null;
  onChange(change: Partial<InboxView>): void;
}

export function Filters({ view, fault, onChange }: FiltersProps): ReactNode {
  const [typed, setTyped] = useState(view.q);
  const [showsSyntax, setShowsSyntax] = useState(false);
  const field = useRef<HTMLInputElement>(null);
  const faultId = useId();
  useEffect(() => setTyped(view.q), [view.q]);
  useEffect(() => {
    if (fault) field.current?.focus();
  }, [fault]);
  useKeys({ "/": () => field.current?.focus() });
  const applied = splitQuery(view.q);
  return (
    <search className="inbox-filters">
      <div className="row">
        <form
          className="grow inbox-search"
          onSubmit={(event) => {
            event.preventDefault();
            onChange({ q: typed.trim() });
            field.current?.blur();
          }}
        >
          <Search aria-hidden size={14} />
          <input
            ref={field}
            type="search"
            aria-label="Search problems"
            aria-invalid={fault !== null}
            aria-describedby={fault ? faultId : undefined}
            placeholder="Search, or filter: source:discord since:7d"
            spellCheck={false}
            autoCapitalize="off"
            value={typed}
            onChange={({ target: { value } }) => (value === "" && view.q ? onChange({ q: "" }) : setTyped(value))}
            onKeyDown={(event) => {
              if (event.key !== "Escape") return;
              event.preventDefault();
              event.currentTarget.blur();
            }}
          />
          <kbd aria-hidden>/</kbd>
        </form>
        <select
          aria-label="Sort"
          value={view.sort}
          onChange={(event) => onChange({ sort: parseSort(event.target.value) })}
        >
          {Object.entries(SORTS).map(([sort, name]) => (
            <option key={sort} value={sort}>
              {name}
            </option>
          ))}
        </select>
      </div>
      {fault && (
        <div id={faultId}>
          <Failure error={fault} />
        </div>
      )}
      <div className="row inbox-chips">
        {Object.entries(CHIPS).map(([name, chip]) => (
          <button
            key={chip}
            type="button"
            className="inbox-chip"
            aria-pressed={applied.includes(chip)}
            onClick={() => onChange({ q: toggleChip(splitQuery(typed), chip).join(" ") })}
          >
            {name}
          </button>
        ))}
        <Button variant="ghost" icon={CircleHelp} onClick={() => setShowsSyntax(true)}>
          All filters
        </Button>
      </div>
      {showsSyntax && (
        <Dialog title="Filters" onClose={() => setShowsSyntax(false)}>
          <p className="muted">Type any of these into the search, and press Enter. All of them have to hold.</p>
          <Facts
            facts={Object.fromEntries(
              Object.entries(SYNTAX).map(([name, text]) => [name, <WithCode key={name} text={text} />]),
            )}
          />
        </Dialog>
      )}
    </search>
  );
}
