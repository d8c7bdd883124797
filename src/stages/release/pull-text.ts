import { taskTrailer } from "../../adapters/forges/git/history.ts";
import { defuse } from "../../adapters/markup/defuse.ts";
import type { PullText } from "../../core/ports/forge.ts";
import type { Task } from "../../core/records/task.ts";
import { count, fenced, oneLine, shortCommit } from "../../core/text.ts";
import type { ProvenAttempt } from "../../domain/tasks/patch.ts";

const MOST_LINES = 40;

function titleOf({ contract }: Task): string {
  return defuse(oneLine(contract.goal, 72));
}

/** Only what Hearsay measured: no report, log or agent's account, any of which may quote a reporter. */
export function describePull(task: Task, { head, base, proof }: ProvenAttempt, waived: readonly string[]): PullText {
  const regression = proof.tests.filter(({ role }) => role === "regression");
  const parts = [
    `Hearsay ran the proof of ${shortCommit(head)} on ${shortCommit(base)}. Its verdict: **${proof.verdict}**.`,
    section("Tests that fail without this change and pass with it", regression, ({ file, name }) => `${file}: ${name}`),
    section("Checks", proof.checks, ({ result, name }) => `${result}: ${name}`),
    section("Waived by an owner, not passed", waived, (gate) => gate),
    section("Worth a closer look", proof.suspicions, ({ code }) => code),
    "A push to this branch voids the approval, and Hearsay will then not merge it.",
    taskTrailer(task.task_id),
  ];
  return { title: titleOf(task), body: parts.filter((part) => part !== "").join("\n\n") };
}

function section<Item>(heading: string, items: readonly Item[], describe: (item: Item) => string): string {
  if (items.length === 0) return "";
  const lines = items.slice(0, MOST_LINES).map((item) => defuse(oneLine(describe(item), 160)));
  if (items.length > MOST_LINES) lines.push(`and ${count(items.length - MOST_LINES, "other")}`);
  return `### ${heading}\n\n${fenced(lines.join("\n"), "text")}`;
}

/** The trailer lets a squashed fix be followed to its release. */
export function mergeMessage(task: Task): PullText {
  return { title: titleOf(task), body: taskTrailer(task.task_id) };
}

export function describeRevert(task: Task, landed: string): PullText {
  return { title: `Revert: ${titleOf(task)}`, body: `This reverts commit ${landed}.` };
}
