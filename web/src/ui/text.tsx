import { ArrowUpRight } from "lucide-react";
import type { ReactNode } from "react";

/** Hearsay's own words, with what is in backticks set as code. */
export function WithCode({ text }: { text: string }): ReactNode {
  return text.split("`").map((part, place) => (place % 2 === 1 ? <code key={place}>{part}</code> : part));
}

/** What a stranger wrote, as plain text. */
export function Said({ text }: { text: string }): ReactNode {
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

const SPANS: ReadonlyArray<[string, number]> = [
  ["y", 365 * 86_400_000],
  ["mo", 30 * 86_400_000],
  ["d", 86_400_000],
  ["h", 3_600_000],
  ["min", 60_000],
];

/** A length of time in its largest unit, such as "3 d". */
export function span(ms: number): string {
  const [unit, size] = SPANS.find(([, length]) => ms >= length) ?? ["s", 1000];
  return `${Math.floor(ms / size)} ${unit}`;
}

export function Ago({ at }: { at: string }): ReactNode {
  const ms = Date.now() - Date.parse(at);
  return (
    <time dateTime={at} title={new Date(at).toLocaleString()}>
      {Math.abs(ms) < 60_000 ? "just now" : ms > 0 ? `${span(ms)} ago` : `in ${span(-ms)}`}
    </time>
  );
}
