import type { CommandSpec } from "../command.ts";
import { bulkCommands } from "./bulk.ts";
import { caseCommands } from "./cases.ts";
import { collectCommands } from "./collect.ts";
import { discoverCommands } from "./discover.ts";
import { doctorCommands } from "./doctor.ts";
import { engineCommands } from "./engine.ts";
import { evalCommands } from "./eval.ts";
import { groupingCommands } from "./grouping.ts";
import { intakeCommands } from "./intake.ts";
import { lessonProposalCommands } from "./lesson-proposals.ts";
import { lessonCommands } from "./lessons.ts";
import { linkCommands } from "./link.ts";
import { mcpCommands } from "./mcp.ts";
import { metricsCommands } from "./metrics.ts";
import { outboxCommands } from "./outbox.ts";
import { overviewCommands } from "./overview.ts";
import { proofCommands } from "./proof.ts";
import { proposalCommands } from "./proposals.ts";
import { serveCommands } from "./serve.ts";
import { startCommands } from "./start.ts";
import { taskCommands } from "./tasks.ts";
import { tokenCommands } from "./tokens.ts";
import { triageCommands } from "./triage.ts";
import { upkeepCommands } from "./upkeep.ts";
import { verifyCommands } from "./verify.ts";
import { workerCommands } from "./worker.ts";

export const COMMANDS: readonly CommandSpec[] = [
  ...startCommands,
  ...collectCommands,
  ...intakeCommands,
  ...groupingCommands,
  ...bulkCommands,
  ...triageCommands,
  ...proposalCommands,
  ...taskCommands,
  ...linkCommands,
  ...outboxCommands,
  ...engineCommands,
  ...serveCommands,
  ...workerCommands,
  ...overviewCommands,
  ...metricsCommands,
  ...mcpCommands,
  ...proofCommands,
  ...discoverCommands,
  ...verifyCommands,
  ...caseCommands,
  ...lessonCommands,
  ...lessonProposalCommands,
  ...tokenCommands,
  ...upkeepCommands,
  ...evalCommands,
  ...doctorCommands,
];
