import { count, listOf } from "../../core/text.ts";
import type { ResultOf } from "../../operations/index.ts";
import type { Commands } from "../command.ts";
import { EXIT } from "../exit-codes.ts";
import { section, table } from "../terminal/layout.ts";
import { cyan, dim, yellow } from "../terminal/style.ts";
import { presentPastFixes } from "../views/past-fixes.ts";

type Scores = ResultOf<"eval">;

const FEW = 100;
const MOST_UNMATCHED = 5;
const ORIGIN_WORDS: Record<keyof Scores["duplicates"]["links"], [string, string]> = {
  merges: ["merge", "merges"],
  closed_as_duplicate: ["problem closed as a duplicate", "problems closed as duplicates"],
  comments: ['"duplicate of" comment', '"duplicate of" comments'],
  imported_clusters: ["imported cluster", "imported clusters"],
  links_file: ["line of --links", "lines of --links"],
};

const score = (value: number | null | undefined): string => value?.toFixed(3) ?? "-";
const percent = (value: number | null): string => (value === null ? "-" : `${(value * 100).toFixed(1)}%`);

function presentDuplicates({ links, duplicates, needed, scored, hearsay, baseline }: Scores["duplicates"]): string {
  const heading = "Finding the earlier report of a duplicate";
  if (!hearsay || !baseline) {
    return section(
      heading,
      `Too few to score: ${count(duplicates, "confirmed duplicate")}, and it takes ${needed}. To get more:`,
      `- merge problems that are the same: ${cyan("hearsay cluster merge <id> <id>")}`,
      '- import closed issues with their comments, where "Duplicate of #N" counts',
      `- list known duplicates, one pair a line: ${cyan("hearsay eval --links pairs.csv")}`,
    );
  }
  const origins = Object.entries(ORIGIN_WORDS).flatMap(([origin, words]) => {
    const found = links[origin as keyof typeof links];
    return found > 0 ? [count(found, ...words)] : [];
  });
  const row = (name: string, at: typeof hearsay): string[] => [name, score(at.recall_at_1), score(at.recall_at_10)];
  const latest = scored < duplicates ? `the latest ${scored} of ` : "";
  return section(
    heading,
    table([row("Hearsay", hearsay), row("Plain TF-IDF", baseline)], ["", "RECALL@1", "RECALL@10"]),
    dim(`On ${latest}${count(duplicates, "duplicate")}, from ${listOf(origins)}.`),
    scored < FEW && yellow("With so few, a difference of 0.1 can be chance."),
    links.merges > 0 && dim("Merges that began as Hearsay's suggestions flatter its score."),
  );
}

function presentJoins({ joined, split, split_share, unlinked, unlinked_share_of_reports }: Scores["joins"]): string {
  const heading = "Joins that Hearsay made by itself";
  if (joined === 0) return section(heading, "None yet.");
  return section(
    heading,
    `${count(joined, "report")} joined an earlier one, and people split ${split} off again (${percent(split_share)}).`,
    unlinked > 0 &&
      `No confirmed link backs ${unlinked} of the rest (${percent(unlinked_share_of_reports)} of all reports). Unconfirmed is not wrong.`,
  );
}

function presentKinds({ labels, needed, folds, taught, untaught }: Scores["kinds"]): string {
  const heading = "Telling kinds apart";
  const total = Object.values(labels).reduce((sum, found) => sum + found, 0);
  if (!taught || !untaught) {
    return section(
      heading,
      `Too few to score: ${count(total, "label")}. It takes ${needed.labels}, with ${needed.of_each_of_two_kinds} each of two kinds. To get more:`,
      "- map your tracker's labels to kinds, under `labels` in hearsay.yaml",
      `- label signals: ${cyan("hearsay signal label <id> --kind bug_candidate")}`,
      "- import rows that have a `kind`",
    );
  }
  const kinds = Object.keys(labels).filter((kind): kind is keyof typeof labels => kind in taught.f1);
  const rows = [
    ...kinds.map((kind) => [`F1 ${kind}`, String(labels[kind]), score(taught.f1[kind]), score(untaught.f1[kind])]),
    ["Macro F1", String(total), score(taught.macro_f1), score(untaught.macro_f1)],
    ["Bugs dropped", String(labels.bug_candidate), percent(taught.bugs_dropped), percent(untaught.bugs_dropped)],
  ];
  return section(
    heading,
    table(rows, ["", "LABELS", "TAUGHT", "UNTAUGHT"]),
    dim(`In ${folds} folds: each label is guessed by a classifier that was not taught it.`),
  );
}

export const evalCommands: Commands = {
  eval: {
    summary: "Score grouping and screening on this project's history",
    flags: {
      "--links <file>": "known duplicates: each line lists the reports of one problem",
      "--encoding <name>": "the encoding of that file, such as utf-16; detected by default",
    },
    examples: ["hearsay eval", "hearsay eval --links duplicates.csv"],
    present: ({ duplicates, joins, kinds, unmatched, encoding }) => [
      encoding !== null && `Encoding of the links: ${encoding} (--encoding NAME changes it)`,
      presentDuplicates(duplicates),
      presentJoins(joins),
      presentKinds(kinds),
      section(
        `${count(unmatched.length, "line")} could not be matched in full`,
        table(unmatched.slice(0, MOST_UNMATCHED).map(({ where, reason }) => [where, reason])),
      ),
    ],
    exitCode: ({ unmatched }) => (unmatched.length > 0 ? EXIT.partial : EXIT.done),
  },
  "eval proof": {
    summary: "Replay this repository's latest fixes through the proof",
    flags: {
      "--last <n>": "how many fixes (default: 10)",
      "--head <rev>": "look back from this commit (default: HEAD)",
    },
    examples: ["hearsay eval proof", "hearsay eval proof --last 30 --json"],
    present: ({ fixes }) => presentPastFixes(fixes),
  },
};
