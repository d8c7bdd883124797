import { defuse } from "../../adapters/markup/defuse.ts";
import type { Config } from "../../core/config/config.ts";
import { FORGE_KINDS } from "../../core/config/sources/index.ts";
import type { StatusLabel } from "../../core/config/tracker.ts";
import { inert } from "../../core/control-characters.ts";
import type { NewLabel } from "../../core/ports/tracker.ts";
import { mayBePerson } from "../../core/roles.ts";
import { isSwitchedOff } from "../../domain/outward/door.ts";
import type { Sentence, StatusWording } from "../../domain/outward/status-wording.ts";
import { redactSecrets } from "../../system/redaction/index.ts";
import { mayMention } from "./naming.ts";
import { findOriginalIssue } from "./original.ts";
import type { Issue, Problem } from "./problem.ts";
import { closingCause, NOT_TRACKED, type Progress, progressOf, wasDecidedOn } from "./progress.ts";

/** What an issue should show. */
export interface Display {
  language: string;
  /** The status comment has a paragraph for each. */
  sentences: Sentence[];
  /** Why it is rejected or deferred. A model's words need a person's approval, whatever the switch says. */
  explanation?: { text: string; isModels: boolean } | undefined;
  labels: NewLabel[];
  state?: Progress["state"];
}

const LABELS: Record<StatusLabel, Omit<NewLabel, "name">> = {
  duplicate: { color: "cfd3d7", description: "Tracked in another issue" },
  needs_evidence: { color: "d876e3", description: "Needs more evidence before it can be decided" },
  accepted: { color: "0e8a16", description: "Will be worked on" },
  in_progress: { color: "fbca04", description: "Is being fixed" },
  in_review: { color: "1d76db", description: "A fix is in a pull request" },
  merged: { color: "5319e7", description: "The fix is merged, and awaiting a release" },
  released: { color: "006b75", description: "The fix is in a release" },
  deferred: { color: "c5def5", description: "Will not be worked on for now" },
  rejected: { color: "eeeeee", description: "No change is planned" },
  reopened: { color: "d93f0b", description: "Is back, and waiting for a new decision" },
};

/**
 * What the issue should show, from the records alone. It is undefined where Hearsay has nothing to say, or may say
 * nothing. An issue has no problem once it has been labelled irrelevant.
 */
export function displayOf(config: Config, problem: Problem | undefined, issue: Issue): Display | undefined {
  if (issue.historical || [issue, ...(problem?.signals ?? [])].some(({ critical }) => critical === "security"))
    return undefined;
  const progress = problem ? progressOf(problem, issue, isSwitchedOff(config, "reply")) : NOT_TRACKED;
  const found = problem && findOriginalIssue(problem, issue);
  // Whoever reopened a duplicate doubts that it is one.
  const isKeptOpen = issue.record.closure === "kept_open";
  const isDuplicate = found?.isConfirmed && !isKeptOpen;
  const original: Sentence | undefined = found && { name: isDuplicate ? "same_as" : "looks_like", value: found.name };
  const state = isDuplicate ? "duplicate" : progress.state;

  const isClosedAlready = issue.source_state === "closed" && (state === "duplicate" || state === "not_planned");
  const isSameAsOpenProblem =
    original && (isDuplicate || problem?.cluster.status !== "closed") && issue.source_state === "open";
  const hasNews = !isClosedAlready && (!progress.isQuiet || isSameAsOpenProblem);
  if (!hasNews && issue.record.updated_at === null) return undefined;

  const { name, value } = progress;
  const mayClose =
    config.tracker.close &&
    !(isKeptOpen && (state === "duplicate" || issue.record.closed_for === closingCause(problem)));
  return {
    language: issue.language,
    sentences: [...(original ? [original] : []), ...(original && name === "undecided" ? [] : [{ name, value }])],
    explanation: problem && (name === "rejected" || name === "deferred") ? explanationFor(problem, issue) : undefined,
    labels: labelFor(config, isDuplicate ? "duplicate" : progress.label),
    state: state === "open" || mayClose ? state : undefined,
  };
}

function labelFor({ tracker: { labels } }: Config, label: StatusLabel | undefined): NewLabel[] {
  return !label || labels === "off" || labels[label] === "off" ? [] : [{ name: labels[label], ...LABELS[label] }];
}

/** It was written for the reporters of that time, and a command's may have been written in a private repository. */
function explanationFor(problem: Problem, issue: Issue): Display["explanation"] {
  const { assessment, decided_by = "" } = problem.decision ?? {};
  if (!assessment?.tell_reporter) return undefined;
  const isCommand = FORGE_KINDS.some((forge) => decided_by.startsWith(`${forge}:`));
  const written = problem.issues.filter((other) => wasDecidedOn(problem, other));
  const isSameAudience = written.length > 0 && written.every((other) => mayMention(issue, other));
  const mayShow = isSameAudience || (!isCommand && written.includes(issue));
  return mayShow ? { text: assessment.tell_reporter, isModels: !mayBePerson(decided_by) } : undefined;
}

export async function writeComment(
  { language, sentences, explanation }: Display,
  word: StatusWording,
): Promise<string> {
  const paragraphs = sentences.map((sentence) => word(language, sentence));
  if (explanation) {
    const lines = defuseAroundLinks(inert(await redactSecrets(explanation.text))).split(/\r\n?|\n/);
    paragraphs.push([word(language, { name: "why" }), ...lines.map((line) => `> ${line}`)].join("\n"));
  }
  return [...paragraphs, word(language, { name: "footer" })].join("\n\n");
}

/** A reason often points to a page, which a defused link would not open. */
function defuseAroundLinks(text: string): string {
  return text
    .split(/((?<=^|\s)https?:\/\/[\w.:/?=&%#~+-]+)/)
    .map((part, at) => (at % 2 === 1 ? part : defuse(part)))
    .join("");
}
