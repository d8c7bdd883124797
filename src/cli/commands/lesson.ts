import { count, listOf, shortCommit } from "../../core/text.ts";
import { type Commands, LIMIT_FLAG } from "../command.ts";
import { EXIT, EXIT_FOR_VERDICT } from "../exit-codes.ts";
import { indent, next, screenWidth, table, truncate, when } from "../terminal/layout.ts";
import { dim } from "../terminal/style.ts";
import {
  brokenFiles,
  checkRuns,
  describeProven,
  findingTable,
  lessonFacts,
  presentLesson,
  presentReview,
} from "../views/lesson.ts";
import { presentApplied, presentProposal } from "../views/lesson-proposal.ts";

const LESSON = { "<lesson-id>": "the lesson" };
const IDS = "proposals, or lessons for all of their waiting proposals";
const FINDINGS_SHOWN = 30;

export const lessonCommands: Commands = {
  "lesson review": {
    summary: "Look for mistakes in git and the records, and propose changes to the lessons",
    flags: {
      "--from <rev>": "read the commits after this one (default: where the last review ended)",
      "--to <rev>": "read up to this commit (default: the target's head)",
    },
    examples: ["hearsay lesson review", "hearsay lesson review --from v1.0.0 --to v1.1.0"],
    present: presentReview,
    exitCode: ({ broken }) => (broken.length > 0 ? EXIT.partial : EXIT.done),
  },
  "lesson list": {
    summary: "List the lessons, and whether each is proven",
    flags: LIMIT_FLAG,
    examples: ["hearsay lesson list"],
    json: ({ lessons }) => lessons,
    warnings: ({ broken }) => brokenFiles(broken),
    present({ lessons }) {
      if (!lessons[0]) return ["There are no lessons to list.", next("hearsay lesson review")];
      const widest = lessons.reduce((width, { lesson_id }) => Math.max(width, lesson_id.length), 0);
      const rows = lessons.map((lesson) => [
        ...[lesson.lesson_id, lesson.status, describeProven(lesson)],
        String(lesson.seen_on.length + lesson.waiting_dates.length),
        truncate(lesson.rule, Math.max(30, screenWidth() - widest - 30)),
      ]);
      return [
        table(rows, ["LESSON", "STATUS", "CHECK", "DATES", "RULE"]),
        next(`hearsay lesson show ${lessons[0].lesson_id}`),
      ];
    },
    exitCode: ({ broken }) => (broken.length > 0 ? EXIT.partial : EXIT.done),
  },
  "lesson show": {
    summary: "Show a lesson, its evidence, and whether its mistake has come back",
    arguments: LESSON,
    examples: ["hearsay lesson show read-saved-setting-back"],
    present: presentLesson,
  },
  "lesson add": {
    summary: "Write a lesson and prove its check, or record a finding as a sighting of one",
    flags: {
      "--finding <id>": "the finding that it comes from, which gives its links, scope and pattern",
      "--rule <text>": "what to do from now on",
      "--scope <glob>...": "where it applies: a path, a glob or words",
      "--reason <text>": "what went wrong",
      "--owner <person>": "who answers for it (default: you)",
      "--check <command>": "a command, or `case ID`, that fails at the faulty commit and passes at the fix",
      "--faulty <rev>": "the commit that has the mistake",
      "--fix <rev>": "the commit that mends it",
      "--issue <link>": "the original failure",
      "--failing-run <link>": "a run that showed the mistake",
      "--passing-run <link>": "a run that showed it mended",
      "--done-right <text>": "an example to follow",
      "--pattern <pattern>...": "findings of this pattern count as the mistake coming back",
      "--id <name>": "its id and file name (default: from the rule)",
      "--to <lesson-id>": "with --finding alone: the lesson whose mistake it repeats",
    },
    examples: [
      'hearsay lesson add --finding f-7d2k --rule "Read a saved setting back in a new process" --check "sh checks/restart.sh"',
      'hearsay lesson add --rule "Round money only when it is shown" --scope "src/billing/**"',
      "hearsay lesson add --finding f-9x4m --to read-saved-setting-back",
    ],
    present(lesson) {
      const { lesson_id, proposal_id, file } = lesson;
      if (lesson.outcome === "unchanged") return `${lesson_id} already has this finding.`;
      const done =
        lesson.outcome === "added"
          ? `Wrote ${file}. Commit it to put it to work.`
          : `Recorded a sighting of ${lesson_id}.`;
      return [
        proposal_id ? `It waits for a person as ${proposal_id}.` : done,
        lessonFacts(lesson),
        next(lesson.outcome === "added" && !proposal_id ? `git add ${file}` : "hearsay lesson review"),
      ];
    },
  },
  "lesson findings": {
    summary: "List what the reviews have found, newest first",
    flags: {
      "--kind <kind>": "rework, bad_merge, missing_validation or done_right",
      "--pattern <pattern>": "such as revert or refused_proof",
      "--path <glob>": "only those in this file or folder",
      ...LIMIT_FLAG,
    },
    examples: [
      "hearsay lesson findings --kind rework --path src/settings",
      "hearsay lesson findings --kind done_right",
    ],
    present(findings, { limit }) {
      if (findings.length === 0) return ["No finding matches.", next("hearsay lesson review")];
      const shown = limit ? findings : findings.slice(0, FINDINGS_SHOWN);
      const more = findings.length - shown.length;
      return [
        findingTable(shown),
        more > 0 && dim(`${count(more, "older finding")} left out. Narrow the list, or give --limit.`),
        next('hearsay lesson add --finding ID --rule "…" --check "…"'),
      ];
    },
  },
  "lesson prove": {
    summary: "Run a lesson's check: it must fail at the faulty commit and pass at the fix",
    arguments: LESSON,
    examples: ["hearsay lesson prove read-saved-setting-back"],
    present: (proof) => [
      `${proof.lesson_id} is ${describeProven(proof)}. ${proof.proof_note}`,
      indent(checkRuns(proof.checks)),
      !proof.proven && dim(`Its \`verification\` and \`evidence\` are in ${proof.file}.`),
    ],
    exitCode: ({ verdict }) => EXIT_FOR_VERDICT[verdict],
  },
  "lesson proposals": {
    summary: "List the proposed changes to lessons and standards, or read their diffs",
    arguments: { "[ids...]": IDS },
    flags: {
      "--all": "also those that were applied, dismissed or superseded",
      ...LIMIT_FLAG,
    },
    examples: ["hearsay lesson proposals", "hearsay lesson proposals lp-7d2k"],
    present(proposals, { ids }) {
      const waiting = proposals.filter(({ status }) => status === "waiting");
      const waitingIds = waiting.map(({ proposal_id }) => proposal_id);
      if (Array.isArray(ids) && ids.length > 0) {
        const isStale = waiting.some(({ changed }) => changed.length > 0);
        const then = isStale ? "hearsay lesson review" : `hearsay lesson apply ${waitingIds.join(" ")}`;
        return [...proposals.map(presentProposal), waiting.length > 0 && next(then)];
      }
      if (!proposals[0]) return ["No proposal waits.", next("hearsay lesson review")];
      const rows = proposals.map(({ proposal_id, status, kind, lesson_id, needs_owner, owner, summary }) => [
        ...[proposal_id, status, kind, lesson_id, needs_owner.length > 0 ? owner : ""],
        truncate(summary, Math.max(30, screenWidth() - 76)),
      ]);
      return [
        table(rows, ["PROPOSAL", "STATUS", "KIND", "LESSON", "NEEDS", "SUMMARY"]),
        next(`hearsay lesson proposals ${waitingIds[0] ?? proposals[0].proposal_id}`),
      ];
    },
  },
  "lesson apply": {
    summary: "Write proposals into the checkout, or offer them as a pull request",
    arguments: { "[ids...]": IDS },
    flags: {
      "--all": "every waiting proposal that you may apply",
      "--pull-request": "leave the checkout alone, and open a pull request (with no forge, make a branch)",
    },
    examples: ["hearsay lesson apply lp-7d2k", "hearsay lesson apply --all --pull-request"],
    present: presentApplied,
    exitCode: ({ skipped }) => (skipped.length > 0 ? EXIT.partial : EXIT.done),
  },
  "lesson dismiss": {
    summary: "Turn proposals down, for good",
    arguments: { "<ids...>": IDS },
    flags: { "--reason <text>": "why" },
    examples: ['hearsay lesson dismiss lp-7d2k --reason "The folder is coming back"'],
    present: (proposals) =>
      `Dismissed ${listOf(proposals.map(({ proposal_id }) => proposal_id))}. The same change is not proposed again.`,
  },
  "incident add": {
    summary: "Record something that went wrong after a change landed",
    arguments: { "<summary>": "what happened, in your own words" },
    flags: {
      "--faulty <rev>": "the commit that caused it",
      "--fix <rev>": "the commit that mended it",
      "--file <path>...": "a file that it is about (default: those of the commit)",
      "--link <url>": "where to read more",
      "--at <time>": "when it happened (default: now)",
    },
    examples: ['hearsay incident add "Exports were empty for an hour" --faulty 3f2a9c1 --fix 8be0d44'],
    present: ({ incident_id }) => [`Recorded ${incident_id}.`, next("hearsay lesson review")],
  },
  "incident list": {
    summary: "List incidents and rollbacks, newest first",
    flags: LIMIT_FLAG,
    examples: ["hearsay incident list"],
    present(incidents) {
      const rows = incidents.map(({ incident_id, happened_at, faulty, fix, summary }) => [
        ...[incident_id, when(happened_at), shortCommit(faulty ?? ""), shortCommit(fix ?? "")],
        truncate(summary, screenWidth() - 52),
      ]);
      return table(rows, ["INCIDENT", "WHEN", "FAULTY", "FIX", "SUMMARY"]) || "There are no incidents.";
    },
  },
};
