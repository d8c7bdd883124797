export { closeCluster, reopenCluster } from "./closing.ts";
export { groupingStep, groupPending } from "./group.ts";
export { writeDigest } from "./inbox/digest.ts";
export { SORT_ORDERS, selectClusters } from "./inbox/select.ts";
export { comparePending, meaningStep } from "./meaning/index.ts";
export { mergeClusters, splitCluster } from "./regroup.ts";
export { undoRegrouping } from "./undo.ts";
export { inbox, listClusters, showCluster } from "./views.ts";
