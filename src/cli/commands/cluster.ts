import { type HearsayError, respell } from "../../core/errors.ts";
import { count, listOf } from "../../core/text.ts";
import type { ResultOf } from "../../operations/index.ts";
import { type Commands, LIMIT_FLAG, SEEN_FLAG, SEEN_FLAGS } from "../command.ts";
import { EXIT } from "../exit-codes.ts";
import { lines, next, paragraphs, screenWidth, table, truncate } from "../terminal/layout.ts";
import { bold, dim, yellow } from "../terminal/style.ts";
import { clusterPage, quotation, sparkline, triageCommand } from "../views/cluster.ts";

const CLUSTER = { "<cluster-id>": "the problem; the start of its id is enough" };
const QUERY = {
  "[query...]":
    'words, "phrases", and the filters kind: status: is: source: scope: author: label: os: version: lang: since: before: people: reports:',
};
const PAGE = {
  "--filter <query>": "the same as the query, for one that starts with a minus sign, which negates",
  "--sort <order>": "rank (the default), recent, newest, oldest or people",
  "--offset <count>": "skip this many",
};

/** One problem's refusal is part of the result and is never thrown, so its field is reworded as a flag here. */
function describeRefusal({ message, hint, field }: Pick<HearsayError, "message" | "hint" | "field">): string[] {
  const flags = new Map(field ? [[field, `--${field.replaceAll("_", "-")}`]] : []);
  return [respell(message, flags), respell(hint, flags)];
}

function presentDecisions({ dry_run, decided, refused, results }: ResultOf<"cluster decide">): string {
  if (results.length === 0) return "No problem matches, so nothing was decided.";
  const rows = results.map(({ cluster_id, title, status, question, error }) => {
    const notes = error ? describeRefusal(error) : question ? [`Asks: ${truncate(question, 300)}`] : [];
    const text = lines(truncate(title ?? "", screenWidth() - 32), ...notes.map(dim));
    return [cluster_id, error ? yellow("refused") : (status ?? ""), text];
  });
  const summary = `${dry_run ? "Would decide" : "Decided"} ${count(decided, "problem")}${refused > 0 ? `; ${refused} refused` : ""}.`;
  return paragraphs(
    table(rows),
    summary,
    dry_run ? "Nothing was changed. Run it again without --dry-run." : next("hearsay inbox"),
  );
}

export const clusterCommands: Commands = {
  inbox: {
    summary: "Show the problems that most deserve a decision, and why",
    arguments: QUERY,
    flags: {
      "--limit <n>": "at most this many (default: 20)",
      "--all": "also problems that have been decided",
      ...PAGE,
    },
    examples: [
      "hearsay inbox",
      "hearsay inbox kind:bug source:discord since:7d",
      `hearsay inbox 'people:>2 -os:windows "dark mode"' --sort recent`,
    ],
    present(entries, { query, filter, offset }) {
      const [top] = entries;
      const isNarrowed = String(query ?? "") || filter || Number(offset);
      if (!top && isNarrowed) return "No problem in the inbox matches. `hearsay cluster list` searches them all.";
      if (!top) return ["Nothing waits for a decision.", next("hearsay import <file>")];
      const rows = entries.map(({ cluster_id, status, title, why, trend }) => {
        const note = status === "clustered" ? why : `${status.replace("_", " ")}; ${why}`;
        const curve = trend.filter(Boolean).length > 1 ? `  ${sparkline(trend)}` : "";
        return [cluster_id, `${bold(truncate(title, screenWidth() - 16))}\n${dim(note + curve)}`];
      });
      return [table(rows), next(`hearsay cluster show ${top.cluster_id}`)];
    },
  },
  digest: {
    summary: "Write up the top, new, rising and fixed problems in Markdown",
    flags: {
      "--since <period>": "such as 24h, 4w or 2027-01-31 (default: 7d)",
      "--audience <audience>": "who will read it: public (the default), internal or private",
      "--out <file>": "write it to this file",
    },
    examples: ["hearsay digest", "hearsay digest --since 4w --audience internal --out digest.md"],
    present: ({ markdown, audience, top }, { out }) =>
      out ? `Writing the ${audience} digest, with ${count(top.length, "top problem")}, to ${out}.` : markdown.trimEnd(),
    files: { out: ({ markdown }) => markdown },
  },
  "cluster list": {
    summary: "List every problem, those in the inbox first",
    arguments: QUERY,
    flags: {
      "--status <status>": "only problems in this state",
      "--search <words>": "only problems with a signal that holds all of these words",
      ...LIMIT_FLAG,
      ...PAGE,
    },
    examples: [
      "hearsay cluster list --status deferred",
      'hearsay cluster list --search "dark mode"',
      "hearsay cluster list label:ui version:1.2 --sort people",
    ],
    present(clusters) {
      const rows = clusters.map(({ cluster_id, status, people, last_seen, title }) => [
        cluster_id,
        status,
        String(people),
        last_seen.slice(0, 10),
        truncate(title, screenWidth() - 48),
      ]);
      return table(rows, ["Problem", "Status", "People", "Last seen", "Title"]) || "No problems found.";
    },
  },
  "cluster show": {
    summary: "Show what people said about a problem, its likely duplicates and its history",
    arguments: CLUSTER,
    flags: {
      "--limit <n>": "at most this many signals, oldest first",
      "--offset <count>": "skip this many signals",
    },
    examples: ["hearsay cluster show c-4k9x"],
    present: clusterPage,
  },
  "cluster merge": {
    summary: "Make several problems one; `cluster undo` takes it back",
    arguments: {
      "<cluster-id>": "the problem to keep, unless another has an open task",
      "<others...>": "its duplicates",
    },
    flags: { "--reason <text>": "why they are the same" },
    examples: ['hearsay cluster merge c-4k9x c-7q0b --reason "Same stack trace"'],
    present: ({ cluster_id, status, merged }) => [
      `Merged ${listOf(merged)} into ${cluster_id}, which is ${status}.`,
      next(`hearsay cluster show ${cluster_id}`),
    ],
  },
  "cluster split": {
    summary: "Move signals out into a problem of their own",
    arguments: { ...CLUSTER, "<signal-ids...>": "the signals that do not belong" },
    flags: { "--reason <text>": "why they are different" },
    examples: ['hearsay cluster split c-4k9x s-2m7q --reason "Only on Windows"'],
    present({ cluster_id, restored, created }) {
      const parts = [...restored.map((id) => `${id} (restored)`), ...(created ? [`${created} (new)`] : [])];
      return [`Split ${listOf(parts)} from ${cluster_id}.`, next(`hearsay cluster show ${created ?? restored[0]}`)];
    },
  },
  "cluster undo": {
    summary: "Take back a problem's latest merge or split",
    arguments: CLUSTER,
    flags: { "--reason <text>": "why" },
    examples: ["hearsay cluster undo c-4k9x"],
    present: ({ cluster_id, undone, others }) => [
      `Undid the ${undone}: ${listOf(others)} ${others.length === 1 ? "is" : "are"} ${undone === "merge" ? "apart from" : "part of"} ${cluster_id} again.`,
      next(`hearsay cluster show ${cluster_id}`),
    ],
  },
  "cluster close": {
    summary: "Close a problem; at its sources, only a duplicate's issues are closed, with autonomy.tracker",
    arguments: CLUSTER,
    flags: {
      "--as <outcome>": "answered, duplicate, obsolete or fixed_elsewhere",
      "--reason <text>": "why",
      ...SEEN_FLAG,
    },
    examples: ['hearsay cluster close c-4k9x --as answered --reason "It is in the FAQ"'],
    present: ({ cluster_id, merged_into }) => [
      `Closed ${cluster_id}.${merged_into ? ` Its reports are now part of ${merged_into}.` : ""}`,
      next("hearsay inbox"),
    ],
  },
  "cluster reopen": {
    summary: "Bring a fixed, closed, rejected or deferred problem back to the inbox",
    arguments: CLUSTER,
    flags: { "--reason <text>": "why" },
    examples: ['hearsay cluster reopen c-4k9x --reason "Back in 2.1"'],
    present: ({ cluster_id }) => [`Reopened ${cluster_id}.`, next(triageCommand(cluster_id))],
  },
  "cluster mark-read": {
    summary: "Dismiss a problem's unread answers to Hearsay's replies and questions",
    arguments: { ...CLUSTER, "[signal-ids...]": "only these answers" },
    examples: ["hearsay cluster mark-read c-4k9x"],
    present: ({ cluster_id, answers }) => [
      answers.length === 0
        ? `${cluster_id} has no unread answer.`
        : `Marked ${count(answers.length, "answer")} as read:`,
      ...answers.map(quotation),
      next("hearsay status"),
    ],
  },
  "cluster decide": {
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
      "--risk <text>": "low, medium or high, and what could go wrong",
      "--question <text>": "investigate: what to ask a reporter of each",
      "--tell-reporter <text>": "reject, defer: why, as their issues will show it; --reason is never posted",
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
    present: presentDecisions,
    exitCode: ({ refused }) => (refused > 0 ? EXIT.partial : EXIT.done),
  },
};
