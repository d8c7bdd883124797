import { Inbox, SearchX } from "lucide-react";
import type { ReactNode } from "react";
import { useRead } from "../../api/hooks.ts";
import { Button } from "../../ui/button.tsx";
import { Page } from "../../ui/page.tsx";
import { Pager } from "../../ui/pager.tsx";
import { Empty, Loaded } from "../../ui/states.tsx";
import { Filters } from "./filters.tsx";
import { ProblemList } from "./list.tsx";
import { type InboxView, inboxPath, useInboxView } from "./view.ts";
import "./inbox.css";

const PAGE_SIZE = 30;

export function InboxPage(): ReactNode {
  const [view, change] = useInboxView();
  const { q, sort, all, page } = view;
  const offset = (page - 1) * PAGE_SIZE;
  // Asking for one extra row tells whether there is a next page, without counting the backlog.
  const reading = useRead("inbox", { query: q, sort, all, offset, limit: PAGE_SIZE + 1 });
  const fault = reading.error?.code === "invalid_query" ? reading.error : null;
  const scope = (
    <div className="tabs">
      <button type="button" aria-pressed={!all} onClick={() => change({ all: false })}>
        Waiting
      </button>
      <button type="button" aria-pressed={all} onClick={() => change({ all: true })}>
        All problems
      </button>
    </div>
  );
  return (
    <Page title="Inbox" actions={scope} flush>
      <Filters view={view} fault={fault} onChange={change} />
      {!fault && (
        <Loaded reading={reading}>
          {(entries) => (
            <>
              <ProblemList
                key={inboxPath(view)}
                entries={entries}
                size={PAGE_SIZE}
                empty={<EmptyInbox view={view} onChange={change} />}
              />
              <Pager
                name="problems"
                offset={offset}
                size={PAGE_SIZE}
                shown={Math.min(entries.length, PAGE_SIZE)}
                hasMore={entries.length > PAGE_SIZE}
                onOffset={(next) => change({ page: next / PAGE_SIZE + 1 })}
              />
            </>
          )}
        </Loaded>
      )}
    </Page>
  );
}

function EmptyInbox({ view, onChange }: { view: InboxView; onChange(change: Partial<InboxView>): void }): ReactNode {
  if (view.page > 1) return <Empty icon={SearchX} title="The list ends before this page." />;
  if (view.q) {
    return (
      <Empty icon={SearchX} title={view.all ? "No problem matches." : "No waiting problem matches."}>
        {view.all ? (
          <Button onClick={() => onChange({ q: "" })}>Clear the search</Button>
        ) : (
          <Button onClick={() => onChange({ all: true })}>Search all problems</Button>
        )}
      </Empty>
    );
  }
  return (
    <Empty icon={Inbox} title={view.all ? "There are no problems yet." : "Nothing waits for a decision."}>
      New feedback arrives with <code>hearsay collect</code> or <code>hearsay import</code>.
    </Empty>
  );
}
