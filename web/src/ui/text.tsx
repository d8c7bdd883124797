import { ArrowUpRight } from "lucide-react";
import type { ReactNode } from "react";
import { formatSpan } from "../../../src/core/time/period.ts";

/** Hearsay's own text, with what is in backticks shown as code. */
export function WithCode({ text }: { text: string }): ReactNode {
  return text.split("`").map((part, place) => (place % 2 === 1 ? <code key={place}>{part}</code> : part));
}

/** Text from outside, such as a report. It is never read as markup. */
export function UntrustedText({ text }: { text: string }): ReactNode {
  return (
    <p className="said" dir="auto">
      {text}
    </p>
  );
}

/** The only way to link to an address that came from outside. Anything but http or https stays text. */
export function OutsideLink({ href, children }: { href: string | null; children: ReactNode }): ReactNode {
  if (!href || !/^https?:\/\//i.test(href)) return <span>{children}</span>;
  return (
    <a href={href} target="_blank" rel="noopener noreferrer nofollow" className="outside">
      {children}
      <ArrowUpRight aria-hidden size={12} />
    </a>
  );
}

export function Ago({ at }: { at: string }): ReactNode {
  const ms = Date.now() - Date.parse(at);
  return (
    <time dateTime={at} title={new Date(at).toLocaleString()}>
      {Math.abs(ms) < 60_000 ? "just now" : ms > 0 ? `${formatSpan(ms)} ago` : `in ${formatSpan(-ms)}`}
    </time>
  );
}
