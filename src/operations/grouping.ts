import { z } from "zod";
import { CloseReason } from "../core/records/cluster.ts";
import { Status } from "../core/records/common.ts";
import {
  closeCluster,
  inbox,
  listClusters,
  mergeClusters,
  reopenCluster,
  showCluster,
  splitCluster,
} from "../stages/grouping/index.ts";
import { Count, projectOperation, Text } from "./operation.ts";

const INBOX_SIZE = 20;
const Ids = z.array(Text).min(1).max(10_000);

export const groupingOperations = {
  inbox: projectOperation({
    permission: "read",
    input: z.object({ limit: Count.default(INBOX_SIZE) }),
    run: ({ limit }, { store }) => inbox(store, limit),
  }),
  "cluster list": projectOperation({
    permission: "read",
    input: z.object({ status: Status.optional(), search: Text.max(200).optional(), limit: Count.optional() }),
    run: (filter, { store }) => listClusters(store.db, filter),
  }),
  "cluster show": projectOperation({
    permission: "read",
    input: z.object({ cluster_id: Text }),
    run: ({ cluster_id }, { store }) => showCluster(store, cluster_id),
  }),
  "cluster merge": projectOperation({
    permission: "group",
    input: z.object({ cluster_id: Text, others: Ids, reason: Text.optional() }),
    run: ({ cluster_id, others, reason = "" }, { store }, actor) =>
      store.transaction((tx) =>
        mergeClusters(tx, [cluster_id, ...others], { actor: actor.id, at: store.now(), reason }),
      ),
  }),
  "cluster split": projectOperation({
    permission: "group",
    input: z.object({ cluster_id: Text, signal_ids: Ids, reason: Text.optional() }),
    run: ({ cluster_id, signal_ids, reason = "" }, { store }, actor) =>
      store.transaction((tx) => splitCluster(tx, cluster_id, signal_ids, { actor: actor.id, at: store.now(), reason })),
  }),
  "cluster close": projectOperation({
    permission: "decide",
    input: z.object({ cluster_id: Text, as: CloseReason, reason: Text }),
    run: ({ cluster_id, as, reason }, { store }, actor) => closeCluster(store, actor, cluster_id, as, reason),
  }),
  "cluster reopen": projectOperation({
    permission: "decide",
    input: z.object({ cluster_id: Text, reason: Text }),
    run: ({ cluster_id, reason }, { store }, actor) => reopenCluster(store, actor, cluster_id, reason),
  }),
};
