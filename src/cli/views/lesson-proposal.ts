import { count, listOf } from "../../core/text.ts";
import type { ResultOf } from "../../operations/index.ts";
import { facts, next, paragraphs, table, titled, when } from "../terminal/layout.ts";
import { bold, dim, green, red, yellow } from "../terminal/style.ts";

type Proposal = ResultOf<"lesson proposals">[number];
type Applied = ResultOf<"lesson apply">;

function colourDiffLine(line: string): string {
  if (/^(diff |--- |\+\+\+ |@@ )/.test(line)) return dim(line);
  return line[0] === "+" ? green(line) : line[0] === "-" ? red(line) : line;
}

export function presentProposal(proposal: Proposal): string {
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
  const diff = proposal.diff.replace(/\n$/, "").split("\n").map(colourDiffLine).join("\n");
  return paragraphs(`${bold(proposal_id)}  ${kind} ${lesson_id}\n${proposal.summary}`, head, diff);
}

function shellQuote(path: string): string {
  return /^[\w./-]+$/.test(path) ? path : `'${path.replaceAll("'", "'\\''")}'`;
}

export function presentApplied({ applied, offered, already_applied, skipped, files, branch, url }: Applied): string {
  const rows = [...applied, ...offered].map(({ proposal_id, kind, lesson_id, needs_owner }) => [
    ...[proposal_id, kind, lesson_id],
    yellow(needs_owner.join("\n")),
  ]);
  const done = branch ? `Offered ${url ? `as ${url}` : `on the branch ${branch}`}:` : "Applied:";
  const paths = files.map(shellQuote).join(" ");
  const text = paragraphs(
    titled(done, table(rows)),
    already_applied.length > 0 && `Applied already: ${listOf(already_applied)}.`,
    ...skipped.map(({ message, hint }) => `${yellow("Left waiting:")} ${message}\n${dim(hint)}`),
    files.length > 0 && `${count(files.length, "file")} changed. Commit to the target for the change to take effect.`,
    files.length > 0 && next(`git add ${paths} && git commit`),
    branch && !url && next(`git merge ${branch}`),
  );
  return text || "No proposal waits.";
}
