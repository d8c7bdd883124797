import type { z } from "zod";
import { forbidden, invalid } from "../core/errors.ts";
import { authorize, clearanceOf } from "../core/roles.ts";
import { PARSE_OPTIONS, summarizeIssues } from "../core/schema-issues.ts";
import { requireClearance, runCleared } from "./clearance.ts";
import type { Operation, RemoteRule } from "./operation.ts";
import { refuseOtherFields } from "./remote-input.ts";
import type { Session } from "./session.ts";

export type Perform<Table extends Record<string, Operation>> = <Name extends keyof Table & string>(
  session: Session,
  name: Name,
  input: z.input<Table[Name]["input"]>,
) => Promise<Awaited<ReturnType<Table[Name]["run"]>>>;

/** The way into a table of operations: it checks the caller's role, clearance and input, then runs the one named. */
export function performer<Table extends Record<string, Operation>>(
  table: Table,
  remote: Partial<Record<string, RemoteRule | false>> = {},
): Perform<Table> {
  async function perform(session: Session, name: string, input: unknown): Promise<unknown> {
    const operation = Object.hasOwn(table, name) ? table[name] : undefined;
    if (!operation) throw invalid("unknown_operation", `There is no operation ${name}.`, "See `hearsay --help`.");
    const actor = await session.actor();
    authorize(actor, operation.permission);
    const rule = remote[name];
    if (session.remote) {
      if (!rule)
        throw forbidden("local_only", `${name} is not offered remotely.`, `Run \`hearsay ${name}\` in the project.`);
      refuseOtherFields(name, operation, rule, input);
    }
    requireClearance(actor, rule ? (rule.clearance ?? "public") : "private", name);
    const parsed = operation.input.safeParse(input, PARSE_OPTIONS);
    if (!parsed.success)
      throw invalid("invalid_input", summarizeIssues(parsed.error), `See \`hearsay ${name} --help\`.`);
    if (rule && clearanceOf(actor) !== "private")
      return runCleared({ name, operation, rule }, parsed.data, session, actor);
    return operation.run(parsed.data, session, actor);
  }
  return perform as Perform<Table>;
}
