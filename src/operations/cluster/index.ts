import { z } from "zod";
import { CloseReason } from "../../core/records/cluster.ts";
import { Status } from "../../core/records/common.ts";
import { Visibility } from "../../core/records/signal.ts";
import { INBOX_SIZE } from "../../core/records/whereabouts.ts";
import { isSwitchedOff } from "../../domain/outward/door.ts";
import { reopenCluster } from "../../stages/grouping/close-and-reopen.ts";
import { mergeClusters, splitCluster } from "../../stages/grouping/regroup.ts";
import { undoRegrouping } from "../../stages/grouping/undo.ts";
import { writeDigest } from "../../stages/inbox/digest.ts";
import { markRead } from "../../stages/inbox/mark-read.ts";
import { SORT_ORDERS } from "../../stages/inbox/select.ts";
import { listClusters, listInbox, showCluster } from "../../stages/inbox/views.ts";
import { decide } from "../../stages/triage/decide.ts";
import { TriageRequest } from "../../stages/triage/request.ts";
import { queueBeforeFirstRun } from "../../store/tracker-queue.ts";
import { requireClearance, requireWhole } from "../clearance.ts";
import { Count, Flag, Offset, ProblemTag, projectOperation, readOperation, Text } from "../operation.ts";
import { closeWithinLimits, decideSeveral } from "./decide.ts";

const Ids = z.array(Text).min(1).max(10_000);
const Page = z.object({
  /** The command line gives it word by word. */
  query: z.union([z.string(), z.array(z.string()).transform((words) => words.join(" "))]).default(""),
  filter: z.string().default(""),
  sort: z.enum(SORT_ORDERS).default("rank"),
  offset: Offset,
});

function asOneQuery<Input extends z.output<typeof Page>>(input: Input): Input {
  return { ...input, query: `${input.query} ${input.filter}`.trim() };
}

export const clusterOperations = {
  inbox: readOperation({
    paging: { by: "offset" },
    input: Page.extend({ limit: Count.default(INBOX_SIZE), all: Flag }),
    run: (input, { store }) => listInbox(store, asOneQuery(input)),
  }),
  digest: readOperation({
    input: z.object({ since: Text.default("7d"), audience: Visibility.default("public") }),
    run({ since, audience }, project, actor) {
      requireClearance(actor, audience, `The ${audience} digest`);
      return writeDigest(project, since, audience);
    },
  }),
  "cluster list": readOperation({
    paging: { by: "offset" },
    input: Page.extend({ status: Status.optional(), search: Text.max(200).optional(), limit: Count.optional() }),
    run: (input, { store }) => listClusters(store, asOneQuery(input)),
  }),
  "cluster show": readOperation({
    input: Page.pick({ offset: true }).extend({ cluster_id: Text, limit: Count.optional() }),
    run: ({ cluster_id, ...page }, { store }) => showCluster(store, cluster_id, page),
  }),
  "cluster merge": projectOperation({
    permission: "group",
    remote: { subjects: { cluster_id: "problem", others: "problem" } },
    input: z.object({ cluster_id: Text, others: Ids, reason: Text.optional() }),
    run: ({ cluster_id, others, reason = "" }, { store, config }, actor) =>
      store.transaction(async (tx) => {
        const whole = await mergeClusters(tx, [cluster_id, ...others], { actor: actor.id, at: store.now(), reason });
        if (!isSwitchedOff(config, "track")) await queueBeforeFirstRun(tx, whole.cluster_id);
        return whole;
      }),
  }),
  "cluster split": projectOperation({
    permission: "group",
    remote: { subjects: { cluster_id: "problem", signal_ids: "signal" } },
    input: z.object({ cluster_id: Text, signal_ids: Ids, reason: Text.optional() }),
    run: ({ cluster_id, signal_ids, reason = "" }, { store }, actor) =>
      store.transaction(async (tx) => {
        const split = await splitCluster(tx, cluster_id, signal_ids, { actor: actor.id, at: store.now(), reason });
        // A problem that it brings back may have held other reports before it was merged.
        for (const restored of split.restored) await requireWhole(tx, actor, restored);
        return split;
      }),
  }),
  "cluster undo": projectOperation({
    permission: "group",
    remote: { subjects: { cluster_id: "problem" } },
    input: z.object({ cluster_id: Text, reason: Text.optional() }),
    run: ({ cluster_id, reason = "" }, { store }, actor) =>
      store.transaction(async (tx) => {
        const undone = await undoRegrouping(tx, cluster_id, { actor: actor.id, at: store.now(), reason });
        // Which other problems it touches is known only now. A refusal rolls it back.
        for (const touched of [undone.cluster_id, ...undone.others]) await requireWhole(tx, actor, touched);
        return undone;
      }),
  }),
  "cluster close": projectOperation({
    permission: "decide",
    remote: { subjects: { cluster_id: "problem" } },
    input: z.object({ cluster_id: Text, as: CloseReason, reason: Text, seen: ProblemTag.optional() }),
    run: ({ cluster_id, ...closing }, project, actor) => closeWithinLimits(project, actor, cluster_id, closing),
  }),
  "cluster reopen": projectOperation({
    permission: "decide",
    remote: { subjects: { cluster_id: "problem" } },
    input: z.object({ cluster_id: Text, reason: Text }),
    run: ({ cluster_id, reason }, { store }, actor) => reopenCluster(store, actor, cluster_id, reason),
  }),
  "cluster mark-read": projectOperation({
    permission: "decide",
    remote: { subjects: { cluster_id: "problem", signal_ids: "signal" } },
    input: z.object({ cluster_id: Text, signal_ids: z.array(Text).max(10_000).default([]) }),
    run: ({ cluster_id, signal_ids }, { store }, actor) => markRead(store, actor, cluster_id, signal_ids),
  }),
  "cluster decide": decideSeveral,
  triage: projectOperation({
    permission: "decide",
    remote: { subjects: { cluster_id: "problem" } },
    input: TriageRequest,
    run: (input, project, actor) => decide(project, actor, input),
  }),
};
