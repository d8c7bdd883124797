import type { NamedCommand } from "../command.ts";
import { baselineCommands } from "./baseline.ts";
import { caseCommands } from "./case.ts";
import { clusterCommands } from "./cluster.ts";
import { engineCommands } from "./engine.ts";
import { evalCommands } from "./eval.ts";
import { incidentCommands } from "./incident.ts";
import { lessonCommands } from "./lesson.ts";
import { outboxCommands } from "./outbox.ts";
import { overviewCommands } from "./overview.ts";
import { projectCommands } from "./project.ts";
import { proofCommands } from "./proof.ts";
import { proposalCommands } from "./proposal.ts";
import { serverCommands } from "./server.ts";
import { signalCommands } from "./signal.ts";
import { taskCommands } from "./task.ts";
import { tokenCommands } from "./token.ts";
import { triageCommands } from "./triage.ts";
import { upkeepCommands } from "./upkeep.ts";
import { verifyCommands } from "./verify.ts";

export const COMMANDS: readonly NamedCommand[] = Object.entries({
  ...projectCommands,
  ...signalCommands,
  ...clusterCommands,
  ...triageCommands,
  ...proposalCommands,
  ...taskCommands,
  ...outboxCommands,
  ...engineCommands,
  ...serverCommands,
  ...overviewCommands,
  ...proofCommands,
  ...verifyCommands,
  ...caseCommands,
  ...baselineCommands,
  ...lessonCommands,
  ...incidentCommands,
  ...tokenCommands,
  ...upkeepCommands,
  ...evalCommands,
}).map(([name, spec]) => ({ ...spec, name }) as NamedCommand);
