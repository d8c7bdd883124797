import type { z } from "zod";
import { caseOperations } from "./cases.ts";
import { demoOperations } from "./demo/index.ts";
import { discoverOperations } from "./discover.ts";
import { doctorOperations } from "./doctor.ts";
import { evalOperations } from "./eval/index.ts";
import { LOOP_OPERATIONS } from "./loop.ts";
import { type Perform, performer } from "./perform.ts";
import { proofOperations } from "./proof.ts";
import { verifyOperations } from "./verify.ts";

export { Session } from "./session.ts";

/** The one table of everything that Hearsay can be asked to do. */
export const OPERATIONS = {
  ...LOOP_OPERATIONS,
  ...proofOperations,
  ...discoverOperations,
  ...verifyOperations,
  ...caseOperations,
  ...evalOperations,
  ...doctorOperations,
  ...demoOperations,
};

type Operations = typeof OPERATIONS;
export type OperationName = keyof Operations;
export type InputOf<Name extends OperationName> = z.input<Operations[Name]["input"]>;
export type ResultOf<Name extends OperationName> = Awaited<ReturnType<Operations[Name]["run"]>>;

/** Every face goes through here. */
export const perform: Perform<Operations> = performer(OPERATIONS);
