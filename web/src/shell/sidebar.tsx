import {
  BookOpen,
  CheckCheck,
  Funnel,
  House,
  Inbox,
  Keyboard,
  LogOut,
  type LucideIcon,
  MessageCircleQuestion,
  SunMoon,
  Wrench,
} from "lucide-react";
import { type ReactNode, useState } from "react";
import { Link, useLocation } from "wouter";
import { NEED_PAGES } from "../../../src/core/wording/pages.ts";
import { useRead } from "../api/hooks.ts";
import { useLiveUpdates } from "../api/live.ts";
import { setToken } from "../api/token.ts";
import { inWords } from "../ui/badge.tsx";
import { Button } from "../ui/button.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { useKeys } from "../ui/keys.ts";
import { Facts } from "../ui/page.tsx";
import { switchTheme } from "./theme.ts";

const PAGES: ReadonlyArray<{ href: string; name: string; icon: LucideIcon; key: string; within: RegExp }> = [
  { href: "/", name: "Home", icon: House, key: "O", within: /^\/$/ },
  { href: "/inbox", name: "Inbox", icon: Inbox, key: "I", within: /^\/(inbox|problems)/ },
  { href: "/approvals", name: "Approvals", icon: CheckCheck, key: "A", within: /^\/approvals/ },
  { href: "/tasks", name: "Tasks", icon: Wrench, key: "T", within: /^\/tasks/ },
  { href: "/questions", name: "Questions", icon: MessageCircleQuestion, key: "Q", within: /^\/questions/ },
  { href: "/screening", name: "Screening", icon: Funnel, key: "S", within: /^\/screening/ },
  { href: "/lessons", name: "Lessons", icon: BookOpen, key: "L", within: /^\/lessons/ },
];

const SHORTCUTS = {
  ...Object.fromEntries(PAGES.map(({ key, name }) => [`Shift ${key}`, `Go to ${name}`])),
  "j, k": "Next and previous item",
  "[, ]": "Previous and next tab of Approvals",
  Enter: "Open the item",
  x: "Select the item",
  "/": "Search",
  "1, 2, 3, h": "Accept, mark as duplicate, reject, defer",
  "b, r, q, o, n, u": "In screening: bug, request, question, other, noise, undo",
  "Ctrl Enter": "Submit a form",
};

function WaitingCount({ count }: { count: number }): ReactNode {
  if (count === 0) return null;
  return (
    <span className="number">
      {count > 999 ? "999+" : count}
      <span className="visually-hidden"> waiting</span>
    </span>
  );
}

export function Sidebar(): ReactNode {
  const [path, go] = useLocation();
  const [showsKeys, setShowsKeys] = useState(false);
  const isLive = useLiveUpdates();
  const needs = useRead("overview", {}).data?.needs ?? [];
  const me = useRead("whoami", {}).data;
  const waitingAt = (href: string): number =>
    needs.reduce((sum, { kind, count }) => sum + (NEED_PAGES[kind].href === href ? count : 0), 0);
  useKeys({
    ...Object.fromEntries(PAGES.map(({ key, href }) => [key, () => go(href)])),
    "?": () => setShowsKeys(true),
  });
  return (
    <header className="sidebar">
      <div className="brand">
        <img src="/icon.svg" alt="" width={22} height={22} />
        Hearsay
      </div>
      <nav aria-label="Main">
        {PAGES.map(({ href, name, icon: Icon, within }) => (
          <Link key={href} href={href} aria-current={within.test(path) ? "page" : undefined}>
            <Icon aria-hidden size={16} />
            <span className="grow">{name}</span>
            <WaitingCount count={waitingAt(href)} />
          </Link>
        ))}
      </nav>
      {me && (
        <div className="caller">
          <div className="truncate" title={me.id}>
            {me.id}
          </div>
          <div className="muted">
            {inWords(me.roles.join(", "))}
            {me.clearance !== "private" && `, ${me.clearance} clearance`}
          </div>
        </div>
      )}
      <div className="sidebar-foot">
        <span className={isLive ? "grow pulse live" : "grow pulse"}>{isLive ? "Live" : "Offline"}</span>
        <Button variant="ghost" icon={Keyboard} aria-label="Keyboard shortcuts" onClick={() => setShowsKeys(true)} />
        <Button variant="ghost" icon={SunMoon} aria-label="Switch theme" onClick={switchTheme} />
        <Button variant="ghost" icon={LogOut} aria-label="Sign out" onClick={() => setToken(null)} />
      </div>
      {showsKeys && (
        <Dialog title="Keyboard shortcuts" onClose={() => setShowsKeys(false)}>
          <Facts facts={SHORTCUTS} />
        </Dialog>
      )}
    </header>
  );
}
