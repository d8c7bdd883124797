import { caseOperations } from "../case/index.ts";
import { clusterOperations } from "../cluster/index.ts";
import { engineOperations } from "../engine/index.ts";
import { lessonOperations } from "../lesson/index.ts";
import { outboxOperations } from "../outbox/index.ts";
import { performer } from "../perform.ts";
import { proposalOperations } from "../proposal/index.ts";
import { signalOperations } from "../signal/index.ts";
import { taskOperations } from "../task/index.ts";

/** The operations that the demo calls. It cannot import the whole table, because it is in that table itself. */
export const perform = performer({
  ...signalOperations,
  ...clusterOperations,
  ...proposalOperations,
  ...taskOperations,
  ...outboxOperations,
  ...lessonOperations,
  ...engineOperations,
  ...caseOperations,
});
