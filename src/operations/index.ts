import { z } from "zod";
import type { Visibility } from "../core/records/signal.ts";
import type { Permission } from "../core/roles.ts";
import { caseOperations } from "./case/cases.ts";
import { discoverOperations } from "./case/discover.ts";
import { verifyOperations } from "./case/verify.ts";
import { demoOperations } from "./demo/index.ts";
import { workerOperations } from "./engine/worker.ts";
import { evalOperations } from "./eval/index.ts";
import { LOOP_OPERATIONS } from "./loop.ts";
import { metricsOperations } from "./metrics/index.ts";
import type { RemoteUse } from "./operation.ts";
import { overviewOperations } from "./overview/index.ts";
import { type Perform, performer } from "./perform.ts";
import { doctorOperations } from "./project/doctor.ts";
import { proofOperations } from "./proof/index.ts";
import { mcpOperations } from "./server/mcp.ts";
import { serveOperations } from "./server/serve.ts";
import { tokenOperations } from "./token/index.ts";
import { upkeepOperations } from "./upkeep/index.ts";

export { Session } from "./session.ts";

/** The one table of everything that Hearsay can be asked to do. */
export const OPERATIONS = {
  ...LOOP_OPERATIONS,
  ...proofOperations,
  ...discoverOperations,
  ...verifyOperations,
  ...caseOperations,
  ...tokenOperations,
  ...serveOperations,
  ...workerOperations,
  ...mcpOperations,
  ...evalOperations,
  ...overviewOperations,
  ...upkeepOperations,
  ...metricsOperations,
  ...doctorOperations,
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
