import { count } from "../../core/text.ts";
import type { ResultOf } from "../../operations/index.ts";
import { type CommandSpec, command, SEEN_FLAGS } from "../command.ts";
import { EXIT } from "../exit-codes.ts";
import { next, paragraphs, screenWidth, table, truncate } from "../terminal/layout.ts";
import { dim, yellow } from "../terminal/style.ts";

function presentResults({ dry_run, decided, refused, results }: ResultOf<"cluster decide">): string {
  if (results.length === 0) return "No problem matches, so nothing was decided.";
  const rows = results.map(({ cluster_id, title, status, question, error }) => {
    const notes = error ? [error.message, error.hint] : question ? [`Asks: ${truncate(question, 300)}`] : [];
    const lines = [truncate(title ?? "", screenWidth() - 32), ...notes.map((note) => dim(note))];
    return [cluster_id, error ? yellow("refused") : (status ?? ""), lines.filter(Boolean).join("\n")];
  });
  const summary = `${dry_run ? "Would decide" : "Decided"} ${count(decided, "problem")}${refused > 0 ? `; ${refused} refused` : ""}.`;
  return paragraphs(
    table(rows),
    summary,
    dry_run ? "Nothing was changed. Run it again without --dry-run." : next("hearsay inbox"),
  );
}

export const bulkCommands: CommandSpec[] = [
  command({
    name: "cluster decide",
    summary: "Make one decision on many problems, or close them",
    arguments: { "[cluster-ids...]": "the problems, unless --filter chooses them" },
    flags: {
      "--filter <query>": "every problem that `hearsay inbox` finds with this query, up to 1,000",
      "--decision <decision>": "accept, investigate, defer, reject, escalate or close",
      "--reason <text>": "why",
      ...SEEN_FLAGS,
      "--dry-run": "show what would happen to each, and change nothing",
      "--as <outcome>": "close: answered, duplicate, obsolete or fixed_elsewhere",
      "--acceptance <text>...": "accept: what must be true once each is fixed",
      "--question <text>": "investigate: what to ask a reporter of each",
      "--owner <email>": "who answers for the decisions, or to whom they are escalated",
      "--review-on <date>": "bring them back on this date",
      "--review-at-people <n>": "bring one back when this many people have reported it",
      "--review-at-release <tag>": "bring them back with this release or a later one; or `next`",
      "--review-when <text>": "a condition for looking again, which a person watches",
    },
    examples: [
      'hearsay cluster decide c-4k9x c-7q0b --decision defer --reason "After 2.0" --review-at-people 5',
      'hearsay cluster decide --filter "kind:question before:1y" --decision close --as obsolete --reason "Old" --dry-run',
    ],
    present: presentResults,
    exitCode: ({ refused }) => (refused > 0 ? EXIT.partial : EXIT.done),
  }),
];
