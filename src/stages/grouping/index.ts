export { closeCluster, reopenCluster } from "./closing.ts";
export { groupingStep, groupPending } from "./group.ts";
export { mergeClusters, splitCluster } from "./regroup.ts";
export { inbox, listClusters, showCluster } from "./views.ts";
