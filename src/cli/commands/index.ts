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

/** The summary of each noun that has verbs under it. */
export const NOUNS: Record<string, string> = {
  signal: "List, correct and erase single reports",
  cluster: "List, merge, split, close and reopen problems",
  proposal: "List, approve and dismiss a model's triage decisions",
  task: "Follow, work on, review and merge accepted problems",
  outbox: "List, edit and approve replies to reporters",
  case: "Find, record, admit and reject the cases that `verify` runs",
  lesson: "Turn mistakes into rules, and repeated ones into standards",
  incident: "Record what went wrong after a change landed",
  token: "Make, list and revoke tokens for the API",
  baseline: "List and approve what a case compares with",
};
