import type { z } from "zod";
import { invalid } from "../core/errors.ts";
import { authorize } from "../core/roles.ts";
import { PARSE_OPTIONS, summarizeIssues } from "../core/schema-issues.ts";
import type { Operation } from "./operation.ts";
import type { Session } from "./session.ts";

export type Perform<Table extends Record<string, Operation>> = <Name extends keyof Table & string>(
  session: Session,
  name: Name,
  input: z.input<Table[Name]["input"]>,
) => Promise<Awaited<ReturnType<Table[Name]["run"]>>>;

/** The way into a table of operations: it checks the caller's role and the input, then runs the one named. */
export function performer<Table extends Record<string, Operation>>(table: Table): Perform<Table> {
  async function perform(session: Session, name: string, input: unknown): Promise<unknown> {
    const operation = table[name];
    if (!operation) throw invalid("unknown_operation", `There is no operation ${name}.`, "See `hearsay --help`.");
    const actor = await session.actor();
    authorize(actor, operation.permission);
    const parsed = operation.input.safeParse(input, PARSE_OPTIONS);
    if (!parsed.success)
      throw invalid("invalid_input", summarizeIssues(parsed.error), `See \`hearsay ${name} --help\`.`);
    return operation.run(parsed.data, session, actor);
  }
  return perform as Perform<Table>;
}
