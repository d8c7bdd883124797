import { ChevronRight } from "lucide-react";
import { type ReactNode, useEffect } from "react";
import { Link } from "wouter";

interface PageProps {
  title: string;
  parent?: { href: string; name: string };
  actions?: ReactNode;
  /** For a list that runs from edge to edge. */
  flush?: boolean;
  children: ReactNode;
}

export function Page({ title, parent, actions, flush, children }: PageProps): ReactNode {
  useEffect(() => {
    document.title = `${title} · Hearsay`;
  }, [title]);
  return (
    <>
      <header className="page-header">
        {parent && (
          <Link href={parent.href} className="crumb">
            {parent.name}
            <ChevronRight aria-hidden size={14} />
          </Link>
        )}
        <h1 dir="auto">{title}</h1>
        {actions && <div className="row">{actions}</div>}
      </header>
      <div className={flush ? "page-flush" : "page-body stack"}>{children}</div>
    </>
  );
}

interface CardProps {
  title: string;
  /** A count, a badge or a button, at the far end of the heading. */
  aside?: ReactNode;
  flush?: boolean;
  children: ReactNode;
}

export function Card({ title, aside, flush, children }: CardProps): ReactNode {
  return (
    <section className="card">
      <header>
        <h2>{title}</h2>
        {aside && <div className="row muted">{aside}</div>}
      </header>
      <div className={flush ? undefined : "card-body stack"}>{children}</div>
    </section>
  );
}

/** A list of labels and values. A row whose value is empty, null or false is left out. */
export function Facts({ facts }: { facts: Record<string, ReactNode> }): ReactNode {
  const known = Object.entries(facts).filter(([, value]) => value || value === 0);
  return (
    <dl className="facts">
      {known.map(([name, value]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}
