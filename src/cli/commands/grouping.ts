import { listOf } from "../../core/text.ts";
import { type CommandSpec, command } from "../command.ts";
import { next, paragraphs, screenWidth, table, truncate } from "../layout.ts";
import { bold, dim } from "../style.ts";
import { clusterPage, triageCommand } from "./cluster-page.ts";

const CLUSTER = { "<cluster-id>": "the problem; the start of its id is enough" };

export const groupingCommands: CommandSpec[] = [
  command({
    name: "inbox",
    summary: "Show the problems that most deserve a decision, and why",
    flags: { "--limit <count>": "how many to show (default: 20)" },
    examples: ["hearsay inbox", "hearsay inbox --limit 5"],
    present(entries) {
      const [top] = entries;
      if (!top) return paragraphs("Nothing waits for a decision.", next("hearsay import <file>"));
      const rows = entries.map(({ cluster_id, status, title, why }) => {
        const note = status === "clustered" ? why : `${status.replace("_", " ")}; ${why}`;
        return [cluster_id, `${bold(truncate(title, screenWidth() - 16))}\n${dim(note)}`];
      });
      return paragraphs(table(rows), next(`hearsay cluster show ${top.cluster_id}`));
    },
  }),
  command({
    name: "cluster list",
    summary: "List every problem, those in the inbox first",
    flags: {
      "--status <status>": "only problems in this state",
      "--search <words>": "only problems with a signal that holds all of these words",
      "--limit <count>": "at most this many",
    },
    examples: ["hearsay cluster list --status deferred", 'hearsay cluster list --search "dark mode"'],
    present(clusters) {
      if (clusters.length === 0) return "No problems found.";
      const rows = clusters.map(({ cluster_id, status, people, last_seen, title }) => [
        cluster_id,
        status,
        String(people),
        last_seen.slice(0, 10),
        truncate(title, screenWidth() - 48),
      ]);
      return table(rows, ["Problem", "Status", "People", "Last seen", "Title"]);
    },
  }),
  command({
    name: "cluster show",
    summary: "Show what people said about a problem, its likely duplicates and its history",
    arguments: CLUSTER,
    examples: ["hearsay cluster show c-4k9x"],
    present: clusterPage,
  }),
  command({
    name: "cluster merge",
    summary: "Make several problems one; a split undoes it",
    arguments: {
      "<cluster-id>": "the problem to keep, unless another has an open task",
      "<others...>": "its duplicates",
    },
    flags: { "--reason <text>": "why they are the same" },
    examples: ['hearsay cluster merge c-4k9x c-7q0b --reason "Same stack trace"'],
    present: ({ cluster_id, status, merged }) =>
      paragraphs(
        `Merged ${listOf(merged)} into ${cluster_id}, which is ${status}.`,
        next(`hearsay cluster show ${cluster_id}`),
      ),
  }),
  command({
    name: "cluster split",
    summary: "Move signals out into a problem of their own",
    arguments: { ...CLUSTER, "<signal-ids...>": "the signals that do not belong" },
    flags: { "--reason <text>": "why they are different" },
    examples: ['hearsay cluster split c-4k9x s-2m7q --reason "Only on Windows"'],
    present({ cluster_id, restored, created }) {
      const parts = [...restored.map((id) => `${id} (restored)`), ...(created ? [`${created} (new)`] : [])];
      return paragraphs(
        `Split ${listOf(parts)} from ${cluster_id}.`,
        next(`hearsay cluster show ${created ?? restored[0]}`),
      );
    },
  }),
  command({
    name: "cluster close",
    summary: "Close a problem here; nothing changes at its sources",
    arguments: CLUSTER,
    flags: { "--as <outcome>": "answered, duplicate, obsolete or fixed_elsewhere", "--reason <text>": "why" },
    examples: ['hearsay cluster close c-4k9x --as answered --reason "It is in the FAQ"'],
    present: ({ cluster_id }) => paragraphs(`Closed ${cluster_id}.`, next("hearsay inbox")),
  }),
  command({
    name: "cluster reopen",
    summary: "Bring a fixed or closed problem back to the inbox",
    arguments: CLUSTER,
    flags: { "--reason <text>": "why" },
    examples: ['hearsay cluster reopen c-4k9x --reason "Back in 2.1"'],
    present: ({ cluster_id }) => paragraphs(`Reopened ${cluster_id}.`, next(triageCommand(cluster_id))),
  }),
];
