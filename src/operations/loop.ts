import { bulkOperations } from "./bulk.ts";
import { collectOperations } from "./collect.ts";
import { engineOperations } from "./engine.ts";
import { formOperations } from "./form.ts";
import { groupingOperations } from "./grouping.ts";
import { initOperations } from "./init.ts";
import { intakeOperations } from "./intake.ts";
import { lessonProposalOperations } from "./lesson-proposals.ts";
import { lessonOperations } from "./lessons.ts";
import { linkOperations } from "./link.ts";
import { outboxOperations } from "./outbox.ts";
import { proposalOperations } from "./proposals.ts";
import { screeningOperations } from "./screening.ts";
import { taskOperations } from "./tasks.ts";
import { triageOperations } from "./triage.ts";
import { waitingTaskOperations } from "./waiting-tasks.ts";
import { workOperations } from "./work.ts";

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
  ...waitingTaskOperations,
  ...linkOperations,
  ...workOperations,
  ...outboxOperations,
  ...lessonProposalOperations,
  ...lessonOperations,
  ...engineOperations,
};
