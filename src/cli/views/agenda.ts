import type { ResultOf } from "../../operations/index.ts";
import { indent, paragraphs, table, when } from "../terminal/layout.ts";
import { bold, cyan, dim } from "../terminal/style.ts";

type Agenda = ResultOf<"task show">["pending"];

const MOST_ROWS = 15;

function section(heading: string, rows: string[][]): string {
  if (rows.length === 0) return "";
  const more = rows.length > MOST_ROWS ? `\n${dim(`and ${rows.length - MOST_ROWS} more; --json lists them all`)}` : "";
  return `${bold(heading)}\n${indent(table(rows.slice(0, MOST_ROWS)) + more)}`;
}

/** What is due, running, waiting on whom, and parked. */
export function presentAgenda({ due, running, waiting, retrying, parked }: Agenda, dueHeading = "Due"): string {
  const parties = [...new Set(waiting.map(({ on }) => on))];
  return paragraphs(
    section(
      dueHeading,
      due.map(({ subject, action }) => [subject, action]),
    ),
    section(
      "In progress",
      running.map(({ subject, claimed_by, until }) => [
        subject,
        claimed_by ? `claimed by ${claimed_by} until ${when(until)} UTC` : "Hearsay is working on it",
      ]),
    ),
    ...parties.map((party) =>
      section(
        `Waiting on ${party}`,
        waiting
          .filter(({ on }) => on === party)
          .map(({ subject, why, command }) => [subject, `${why}\n${cyan(command)}`]),
      ),
    ),
    section(
      "Tried again later",
      retrying.map(({ subject, step, error, hint, retry_at }) => [
        subject,
        `${step}: ${error}\n${hint}\n${dim(`Next try at ${when(retry_at ?? "")} UTC, or:`)} ${cyan(`hearsay retry ${subject}`)}`,
      ]),
    ),
    section(
      "Parked",
      parked.map(({ subject, step, error, hint, failures }) => [
        subject,
        `${step} failed ${failures} times: ${error}\n${hint}\n${cyan(`hearsay retry ${subject}`)}`,
      ]),
    ),
  );
}
