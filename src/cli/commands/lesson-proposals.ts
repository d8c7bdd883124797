import { count, listOf } from "../../core/text.ts";
import type { ResultOf } from "../../operations/index.ts";
import { type CommandSpec, command } from "../command.ts";
import { EXIT } from "../exit-codes.ts";
import { facts, indent, next, paragraphs, screenWidth, table, truncate, when } from "../terminal/layout.ts";
import { bold, dim, green, red, yellow } from "../terminal/style.ts";

type Shown = ResultOf<"lesson proposals">[number];
type Landing = ResultOf<"lesson apply">;

const IDS = "proposals, or lessons for all of their waiting proposals";

function paint(diff: string): string {
  const line = (text: string): string =>
    /^(diff |--- |\+\+\+ |@@ )/.test(text)
      ? dim(text)
      : text[0] === "+"
        ? green(text)
        : text[0] === "-"
          ? red(text)
          : text;
  return diff.replace(/\n$/, "").split("\n").map(line).join("\n");
}

function presentProposal(proposal: Shown): string {
  const { proposal_id, kind, lesson_id, status, settled_by, needs_owner, changed } = proposal;
  const head = facts({
    Status: status + (settled_by ? `, by ${settled_by}` : ""),
    Note: proposal.note,
    Proposed: `${when(proposal.proposed_at)} by ${proposal.proposed_by}`,
    Cases: proposal.cases.join(", ") || "none affected",
    Owner: needs_owner.length > 0 && yellow(`${proposal.owner} decides, because it\n${needs_owner.join("\n")}`),
    Offered: proposal.offered,
    "Out of date": changed.length > 0 && yellow(`${listOf(changed)} changed since`),
  });
  return paragraphs(`${bold(proposal_id)}  ${kind} ${lesson_id}\n${proposal.summary}`, head, paint(proposal.diff));
}

function quoted(path: string): string {
  return /^[\w./-]+$/.test(path) ? path : `'${path.replaceAll("'", "'\\''")}'`;
}

function presentLanding({ applied, offered, already_applied, skipped, files, branch, url }: Landing): string {
  const rows = [...applied, ...offered].map(({ proposal_id, kind, lesson_id, needs_owner }) => [
    ...[proposal_id, kind, lesson_id],
    yellow(needs_owner.join("\n")),
  ]);
  const done = branch ? `Offered ${url ? `as ${url}` : `on the branch ${branch}`}:` : "Applied:";
  const paths = files.map(quoted).join(" ");
  const text = paragraphs(
    rows.length > 0 && `${done}\n${indent(table(rows))}`,
    already_applied.length > 0 && `Applied already: ${listOf(already_applied)}.`,
    ...skipped.map(({ message, hint }) => `${yellow("Left waiting:")} ${message}\n${dim(hint)}`),
    files.length > 0 && `${count(files.length, "file")} changed. Commit to the target for the change to take effect.`,
    files.length > 0 && next(`git add ${paths} && git commit`),
    branch && !url && next(`git merge ${branch}`),
  );
  return text || "No proposal waits.";
}

export const lessonProposalCommands: CommandSpec[] = [
  command({
    name: "lesson proposals",
    summary: "List the proposed changes to lessons and standards, or read their diffs",
    arguments: { "[ids...]": IDS },
    flags: {
      "--all": "also those that were applied, dismissed or superseded",
      "--limit <n>": "at most this many",
    },
    examples: ["hearsay lesson proposals", "hearsay lesson proposals lp-7d2k"],
    present(proposals, { ids }) {
      const waiting = proposals.filter(({ status }) => status === "waiting");
      const waitingIds = waiting.map(({ proposal_id }) => proposal_id);
      if (Array.isArray(ids) && ids.length > 0) {
        const isStale = waiting.some(({ changed }) => changed.length > 0);
        const then = isStale ? "hearsay lesson review" : `hearsay lesson apply ${waitingIds.join(" ")}`;
        return paragraphs(...proposals.map(presentProposal), waiting.length > 0 && next(then));
      }
      if (!proposals[0]) return paragraphs("No proposal waits.", next("hearsay lesson review"));
      const rows = proposals.map(({ proposal_id, status, kind, lesson_id, needs_owner, owner, summary }) => [
        ...[proposal_id, status, kind, lesson_id, needs_owner.length > 0 ? owner : ""],
        truncate(summary, Math.max(30, screenWidth() - 76)),
      ]);
      return paragraphs(
        table(rows, ["PROPOSAL", "STATUS", "KIND", "LESSON", "NEEDS", "SUMMARY"]),
        next(`hearsay lesson proposals ${waitingIds[0] ?? proposals[0].proposal_id}`),
      );
    },
  }),
  command({
    name: "lesson apply",
    summary: "Write proposals into the checkout, or offer them as a pull request",
    arguments: { "[ids...]": IDS },
    flags: {
      "--all": "every waiting proposal that you may apply",
      "--pull-request": "leave the checkout alone, and open a pull request (with no forge, make a branch)",
    },
    examples: ["hearsay lesson apply lp-7d2k", "hearsay lesson apply --all --pull-request"],
    present: presentLanding,
    exitCode: ({ skipped }) => (skipped.length > 0 ? EXIT.partial : EXIT.done),
  }),
  command({
    name: "lesson dismiss",
    summary: "Turn proposals down, for good",
    arguments: { "<ids...>": IDS },
    flags: { "--reason <text>": "why" },
    examples: ['hearsay lesson dismiss lp-7d2k --reason "The folder is coming back"'],
    present: (proposals) =>
      `Dismissed ${listOf(proposals.map(({ proposal_id }) => proposal_id))}. The same change is not proposed again.`,
  }),
];
