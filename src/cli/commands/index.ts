import type { NamedCommand } from "../command.ts";
import { baselineCommands } from "./baseline.ts";
import { caseCommands } from "./case.ts";
import { clusterCommands } from "./cluster.ts";
import { contributionCommands } from "./contribution.ts";
import { engineCommands } from "./engine.ts";
import { evalCommands } from "./eval.ts";
import { lessonCommands } from "./lesson.ts";
import { noticeCommands } from "./notice.ts";
import { outboxCommands } from "./outbox.ts";
import { overviewCommands } from "./overview.ts";
import { projectCommands } from "./project.ts";
import { proofCommands } from "./proof.ts";
import { proposalCommands } from "./proposal.ts";
import { questionCommands } from "./question.ts";
import { signalCommands } from "./signal.ts";
import { taskCommands } from "./task.ts";
import { tokenCommands } from "./token.ts";
import { trackerCommands } from "./tracker.ts";
import { triageCommands } from "./triage.ts";
import { upkeepCommands } from "./upkeep.ts";

export const COMMANDS: readonly NamedCommand[] = Object.entries({
  ...projectCommands,
  ...signalCommands,
  ...clusterCommands,
  ...questionCommands,
  ...triageCommands,
  ...proposalCommands,
  ...taskCommands,
  ...contributionCommands,
  ...outboxCommands,
  ...trackerCommands,
  ...engineCommands,
  ...noticeCommands,
  ...overviewCommands,
  ...proofCommands,
  ...caseCommands,
  ...baselineCommands,
  ...lessonCommands,
  ...tokenCommands,
  ...upkeepCommands,
  ...evalCommands,
}).map(([name, spec]) => ({ ...spec, name }) as NamedCommand);
