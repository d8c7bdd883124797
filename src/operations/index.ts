import { z } from "zod";
import type { Visibility } from "../core/records/signal.ts";
import type { Permission } from "../core/roles.ts";
import { baselineOperations } from "./baseline/index.ts";
import { caseOperations } from "./case/index.ts";
import { clusterOperations } from "./cluster/index.ts";
import { contributionOperations } from "./contribution/index.ts";
import { demoOperations } from "./demo/index.ts";
import { engineOperations } from "./engine/index.ts";
import { evalOperations } from "./eval/index.ts";
import { incidentOperations } from "./incident/index.ts";
import { lessonOperations } from "./lesson/index.ts";
import { metricsOperations } from "./metrics/index.ts";
import { noticeOperations } from "./notice/index.ts";
import type { RemoteUse } from "./operation.ts";
import { outboxOperations } from "./outbox/index.ts";
import { overviewOperations } from "./overview/index.ts";
import { type Perform, performer } from "./perform.ts";
import { doctor } from "./project/doctor.ts";
import { init } from "./project/init/index.ts";
import { proofOperations } from "./proof/index.ts";
import { proposalOperations } from "./proposal/index.ts";
import { questionOperations } from "./question/index.ts";
import { serverOperations } from "./server/index.ts";
import { signalOperations } from "./signal/index.ts";
import { taskOperations } from "./task/index.ts";
import { tokenOperations } from "./token/index.ts";
import { trackerOperations } from "./tracker/index.ts";
import { upkeepOperations } from "./upkeep/index.ts";

export { Session } from "./session.ts";

/** The one table of everything that Hearsay can be asked to do. */
export const OPERATIONS = {
  ...signalOperations,
  init,
  ...clusterOperations,
  ...questionOperations,
  ...proposalOperations,
  ...taskOperations,
  ...contributionOperations,
  ...outboxOperations,
  ...noticeOperations,
  ...trackerOperations,
  ...lessonOperations,
  ...incidentOperations,
  ...baselineOperations,
  ...engineOperations,
  ...serverOperations,
  ...proofOperations,
  ...caseOperations,
  ...tokenOperations,
  ...evalOperations,
  ...overviewOperations,
  ...upkeepOperations,
  ...metricsOperations,
  doctor,
  ...demoOperations,
};

type Operations = typeof OPERATIONS;
export type OperationName = keyof Operations;
export type InputOf<Name extends OperationName> = z.input<Operations[Name]["input"]>;
export type ResultOf<Name extends OperationName> = Awaited<ReturnType<Operations[Name]["run"]>>;

/** Every face goes through here. */
export const perform: Perform<Operations> = performer(OPERATIONS);

export interface RemoteOperation {
  name: OperationName;
  permission: Permission;
  /** The least clearance that a caller needs. */
  clearance: Visibility;
  /** Describes the fields. Give `perform` the input as it came, since it does the checking. */
  input: z.ZodObject;
  reads: boolean;
  paging: RemoteUse["paging"];
}

/** All that HTTP and MCP may offer. `perform` refuses a remote session anything else. */
export function remoteOperations(): RemoteOperation[] {
  return (Object.keys(OPERATIONS) as OperationName[]).flatMap((name) => {
    const { permission, remote, input } = OPERATIONS[name];
    if (!remote) return [];
    const { reads = false, clearance = "public", without = [], paging } = remote;
    // Rules between fields stay with the operation's own schema.
    const fields = Object.entries(input.shape).filter(([field]) => !without.includes(field));
    return { name, permission, clearance, input: z.strictObject(Object.fromEntries(fields)), reads, paging };
  });
}
