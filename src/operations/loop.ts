import { bulkOperations } from "./cluster/bulk.ts";
import { groupingOperations } from "./cluster/grouping.ts";
import { triageOperations } from "./cluster/triage.ts";
import { engineOperations } from "./engine/index.ts";
import { lessonOperations } from "./lesson/lessons.ts";
import { lessonProposalOperations } from "./lesson/proposals.ts";
import { outboxOperations } from "./outbox/index.ts";
import { initOperations } from "./project/init.ts";
import { proposalOperations } from "./proposal/index.ts";
import { collectOperations } from "./signal/collect.ts";
import { formOperations } from "./signal/form.ts";
import { intakeOperations } from "./signal/intake.ts";
import { screeningOperations } from "./signal/screening.ts";
import { taskOperations } from "./task/index.ts";

/** The operations that take feedback from a report to a reply. */
export const LOOP_OPERATIONS = {
  ...initOperations,
  ...intakeOperations,
  ...screeningOperations,
  ...formOperations,
  ...collectOperations,
  ...groupingOperations,
  ...triageOperations,
  ...bulkOperations,
  ...proposalOperations,
  ...taskOperations,
  ...outboxOperations,
  ...lessonProposalOperations,
  ...lessonOperations,
  ...engineOperations,
};
