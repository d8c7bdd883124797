import { count } from "../../core/text.ts";
import type { OutboxView } from "../../operations/outbox/index.ts";
import { type Commands, LIMIT_FLAG, SEEN_FLAG, SEEN_FLAGS } from "../command.ts";
import { indent, lines, next, paragraphs } from "../terminal/layout.ts";
import { bold, dim, yellow } from "../terminal/style.ts";

function presentItem({ outbox_id, kind, status, to, body, effects = [], error, untrue }: OutboxView): string {
  const place = to.source_url ?? `${to.source} ${to.source_scope} ${to.source_id}`;
  const where: Partial<Record<OutboxView["kind"], string>> = {
    status: `status of ${place}`,
    issue: `issue for ${place}`,
  };
  const heading = `${bold(outbox_id)}  ${status}  ${dim(where[kind] ?? `${kind} to ${to.author}, ${place}`)}`;
  const note = untrue ? `This is no longer true, and will be withdrawn: ${untrue}.` : error;
  return lines(
    heading,
    indent(body, "  │ "),
    ...effects.map((effect) => indent(`and ${effect}`)),
    note && indent(yellow(note)),
  );
}

function nextFor(items: readonly OutboxView[]): string | undefined {
  const open = items.filter(({ status }) => status !== "sent" && status !== "cancelled");
  const [first] = open;
  if (!first) return undefined;
  if (open.some(({ untrue }) => untrue)) return next("hearsay run --once");
  if (first.by_hand) return `Post it there yourself. ${next(`hearsay outbox mark-sent ${first.outbox_id}`)}`;
  if (first.status === "held")
    return `If it arrived, mark it; if not, approve it. ${next(`hearsay outbox mark-sent ${first.outbox_id}`)}`;
  if (open.every(({ status }) => status === "approved" || status === "sending")) return next("hearsay run --once");
  return next(`hearsay outbox approve ${open.length > 1 ? "--all" : first.outbox_id}`);
}

export function presentItems(items: readonly OutboxView[]): string {
  return paragraphs(...items.map(presentItem), nextFor(items));
}

function presentChange(verb: string): (items: OutboxView[]) => string {
  return (items) =>
    items.length === 0
      ? "Nothing was waiting."
      : paragraphs(`${verb} ${count(items.length, "message")}.`, nextFor(items) ?? next("hearsay run --once"));
}

const shownFlags = {
  "--shown <text>": "refuse unless this is still its text",
  "--shown-status <status>": "refuse unless this is still its status",
};

const selection = {
  arguments: { "[outbox-ids...]": "the items" },
  flags: {
    "--all": "every open item, except held ones, which may have gone out already",
    ...SEEN_FLAGS,
    ...shownFlags,
  },
};

export const outboxCommands: Commands = {
  "outbox list": {
    summary: "List messages to reporters and updates of issues, with their exact text",
    flags: {
      "--status <status>": "waiting, approved, sending, sent, failed, held or cancelled",
      "--open": "only those that are neither sent nor cancelled",
      ...LIMIT_FLAG,
    },
    examples: ["hearsay outbox list --status waiting"],
    present: (items) =>
      presentItems(items) || "The outbox is empty. Replies are drafted once a fix is verified in a release.",
  },
  "outbox show": {
    summary: "Show one message",
    arguments: { "<outbox-id>": "the item" },
    examples: ["hearsay outbox show o-7h2k"],
    present: (item) => presentItems([item]),
  },
  "outbox edit": {
    summary: "Replace a message's text; it then needs approval again",
    arguments: { "<outbox-id>": "the item" },
    flags: { "--body <text>": "the new text", ...SEEN_FLAG, ...shownFlags },
    examples: ['hearsay outbox edit o-7h2k --body "Fixed in v1.4.0. Thank you!"'],
    present: (item) => presentItems([item]),
  },
  "outbox approve": {
    summary: "Let `run` send messages, or send failed or held ones again",
    ...selection,
    examples: ["hearsay outbox approve --all", "hearsay outbox approve o-7h2k"],
    present: presentChange("Approved"),
  },
  "outbox mark-sent": {
    summary: "Record that you sent a draft yourself, or that a held message arrived",
    ...selection,
    examples: ["hearsay outbox mark-sent o-7h2k"],
    present: presentChange("Marked as sent:"),
  },
  "outbox cancel": {
    summary: "Never send these messages",
    ...selection,
    examples: ["hearsay outbox cancel o-7h2k"],
    present: presentChange("Cancelled"),
  },
};
