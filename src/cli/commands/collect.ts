import { count } from "../../core/text.ts";
import type { ResultOf } from "../../operations/index.ts";
import { type CommandSpec, command } from "../command.ts";
import { EXIT } from "../exit-codes.ts";
import { indent, next, paragraphs, table } from "../terminal/layout.ts";
import { yellow } from "../terminal/style.ts";
import { presentExcluded } from "../views/excluded.ts";
import { presentSpend } from "../views/model-spend.ts";

function presentCollection({
  created,
  updated,
  deleted,
  coverage,
  failures,
  excluded_samples,
  cost,
  model_notice,
}: ResultOf<"collect">): string {
  const whole = coverage.filter(({ complete }) => complete).length;
  const gaps = failures.map(({ source, scope, reason, hint }) => [`${source} ${scope}`, `${reason}\n${hint}`]);
  return paragraphs(
    `Read ${whole} of ${count(coverage.length, "scope")} in full: ${created} new, ${updated} changed, ${deleted} deleted.`,
    gaps.length > 0 && `${yellow("Not read in full, so feedback may be missing:")}\n${indent(table(gaps))}`,
    presentExcluded(excluded_samples),
    presentSpend(cost),
    model_notice !== null && `${yellow("The model left some for later:")} ${model_notice}`,
    created + updated + deleted === 0 &&
      whole > 0 &&
      "Edits to older messages, and deletions, may take `hearsay collect --sweep`.",
    next(whole === 0 && created === 0 ? "hearsay doctor" : "hearsay inbox"),
  );
}

export const collectCommands: CommandSpec[] = [
  command({
    name: "collect",
    summary: "Read what is new at the sources, then screen and group it",
    flags: { "--sweep": "read everything again, to find edits and deletions that a source does not announce" },
    examples: ["hearsay collect", "hearsay collect --sweep"],
    present: presentCollection,
    exitCode: ({ failures }) => (failures.length > 0 ? EXIT.partial : EXIT.done),
  }),
];
