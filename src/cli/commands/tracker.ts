import { count, oneLine } from "../../core/text.ts";
import type { ResultOf } from "../../operations/index.ts";
import type { Commands } from "../command.ts";
import { indent, lines, next, paragraphs } from "../terminal/layout.ts";
import { bold, dim } from "../terminal/style.ts";
import { presentItems } from "./outbox.ts";

type Previews = ResultOf<"tracker preview">;

function presentPreview({ issue, title, cluster_id, comment, effects }: Previews[number]): string {
  const heading = `${bold(issue)}  ${oneLine(title, 60)}  ${dim(cluster_id ?? "")}`;
  return lines(heading, indent(comment, "  │ "), ...effects.map((effect) => indent(`and ${effect}`)));
}

function presentPreviews(previews: Previews): string {
  if (previews.length === 0) return "No issue has anything new to show.";
  const old = previews.filter(({ is_history }) => is_history).length;
  const held =
    old > 0
      ? ` ${old === previews.length ? "All" : old} of that is from before the tracker was on, and waits until you ask.`
      : "";
  return paragraphs(
    ...previews.map(presentPreview),
    `${count(previews.length, "issue")} would be updated. Nothing was written.${held}`,
    next(old > 0 ? "hearsay tracker backfill --all" : "hearsay run --once"),
  );
}

export const trackerCommands: Commands = {
  "tracker preview": {
    summary: "Show the exact comments, labels and closings that would bring issues up to date",
    arguments: { "[cluster-ids...]": "only the issues of these problems" },
    examples: ["hearsay tracker preview"],
    present: presentPreviews,
  },
  "tracker backfill": {
    summary: "Let `run` update issues from before the tracker was on",
    arguments: { "[cluster-ids...]": "the problems" },
    flags: { "--all": "every issue that `hearsay tracker preview` shows" },
    examples: ["hearsay tracker backfill --all", "hearsay tracker backfill c-4k9x"],
    present: (previews) =>
      previews.length === 0
        ? "No issue has anything new to show."
        : [`Asked for the update of ${count(previews.length, "issue")}.`, next("hearsay run --once")],
  },
  "tracker open": {
    summary: "Give an issue to a problem that has only been reported in public chat",
    arguments: { "<cluster-id>": "the problem" },
    examples: ["hearsay tracker open c-4k9x"],
    present: (item) => presentItems([item]),
  },
};
