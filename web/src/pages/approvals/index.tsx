import type { ReactNode } from "react";
import { Link, useSearchParams } from "wouter";
import { useKeys } from "../../ui/keys.ts";
import { Page } from "../../ui/page.tsx";
import { Empty, Loaded } from "../../ui/states.tsx";
import { WithCode } from "../../ui/text.tsx";
import { Queue } from "./queue.tsx";
import { useTabs } from "./tabs.tsx";
import "./approvals.css";

export function ApprovalsPage(): ReactNode {
  const [query, setQuery] = useSearchParams();
  const tabs = useTabs();
  const named = tabs.find(({ id }) => id === query.get("tab"));
  const likely = tabs.find(({ entries, reading }) => entries.length > 0 || reading.isPending) ?? tabs[0];
  const tab = named ?? likely;
  const step = (by: number) => () => setQuery({ tab: tabs.at((tabs.indexOf(tab) + by) % tabs.length)?.id ?? tab.id });
  useKeys({ "]": step(1), "[": step(-1) });
  return (
    <Page title="Approvals" flush>
      <nav className="tabs approval-tabs" aria-label="Kinds of approval">
        {tabs.map(({ id, name, entries, reading }) => (
          <Link key={id} href={`/approvals?tab=${id}`} aria-current={id === tab.id ? "page" : undefined}>
            {name}{" "}
            <span className={entries.length > 0 ? "tab-count some" : "tab-count"}>
              {reading.error ? "!" : reading.isPending ? "·" : entries.length}
            </span>
          </Link>
        ))}
      </nav>
      <Loaded reading={tab.reading}>
        {() => (
          <Queue key={tab.id} tab={tab.id} name={tab.name} entries={tab.entries}>
            <Empty icon={tab.icon} title={tab.empty[0]}>
              <WithCode text={tab.empty[1]} />
            </Empty>
          </Queue>
        )}
      </Loaded>
    </Page>
  );
}
