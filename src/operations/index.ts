import type { z } from "zod";
import { invalid } from "../core/errors.ts";
import { authorize } from "../core/roles.ts";
import { PARSE_OPTIONS, summarizeIssues } from "../core/schema-issues.ts";
import { groupingOperations } from "./grouping.ts";
import { intakeOperations } from "./intake.ts";
import type { Operation } from "./operation.ts";
import { proofOperations } from "./proof.ts";
import type { Session } from "./session.ts";

export { Session } from "./session.ts";

/** The one table of everything that Hearsay can be asked to do. */
export const OPERATIONS = {
  ...intakeOperations,
  ...groupingOperations,
  ...proofOperations,
};

type Operations = typeof OPERATIONS;
export type OperationName = keyof Operations;
export type InputOf<Name extends OperationName> = z.input<Operations[Name]["input"]>;
export type ResultOf<Name extends OperationName> = Awaited<ReturnType<Operations[Name]["run"]>>;

/** Checks the caller's role and the input, then runs the operation. Every face goes through here. */
export async function perform<Name extends OperationName>(
  session: Session,
  name: Name,
  input: InputOf<Name>,
): Promise<ResultOf<Name>> {
  const operation: Operation = OPERATIONS[name];
  const actor = await session.actor();
  authorize(actor, operation.permission);
  const parsed = operation.input.safeParse(input, PARSE_OPTIONS);
  if (!parsed.success) {
    throw invalid("invalid_input", summarizeIssues(parsed.error), `See \`hearsay ${name} --help\`.`);
  }
  return (await operation.run(parsed.data, session, actor)) as ResultOf<Name>;
}
