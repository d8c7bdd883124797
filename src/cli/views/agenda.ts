import { groupBy } from "../../core/lists.ts";
import type { ResultOf } from "../../operations/index.ts";
import { paragraphs, section, table, when } from "../terminal/layout.ts";
import { cyan, dim } from "../terminal/style.ts";

type Agenda = ResultOf<"task show">["pending"];

const MOST_ROWS = 15;

/** A row for each of the first entries: its subject, and what `describe` says of it. */
function list<Entry extends { subject: string }>(
  heading: string,
  entries: Entry[],
  describe: (entry: Entry) => string,
): string {
  const rows = entries.slice(0, MOST_ROWS).map((entry) => [entry.subject, describe(entry)]);
  const hidden = entries.length - rows.length;
  return section(heading, table(rows), hidden > 0 && dim(`and ${hidden} more; --json lists them all`));
}

/** What is due, running, waiting on whom, and parked. */
export function presentAgenda({ due, running, waiting, retrying, parked }: Agenda, dueHeading = "Due"): string {
  return paragraphs(
    list(dueHeading, due, ({ action }) => action),
    list("In progress", running, ({ claimed_by, until }) =>
      claimed_by ? `claimed by ${claimed_by} until ${when(until)} UTC` : "Hearsay is working on it",
    ),
    ...[...groupBy(waiting, ({ on }) => on)].map(([party, waits]) =>
      list(`Waiting on ${party}`, waits, ({ why, command }) => `${why}\n${cyan(command)}`),
    ),
    list("Tried again later", retrying, ({ subject, step, error, hint, retry_at }) => {
      const nextTry = dim(`Next try at ${when(retry_at ?? "")} UTC, or:`);
      return `${step}: ${error}\n${hint}\n${nextTry} ${cyan(`hearsay retry ${subject}`)}`;
    }),
    list("Parked", parked, ({ subject, step, error, hint, failures }) => {
      return `${step} failed ${failures} times: ${error}\n${hint}\n${cyan(`hearsay retry ${subject}`)}`;
    }),
  );
}
