import { z } from "zod";
import { forbidden, invalid } from "../core/errors.ts";
import { parseInput } from "../core/parse/schema-issues.ts";
import { authorize, clearanceOf } from "../core/roles.ts";
import { listOf } from "../core/text.ts";
import { requireClearance, runCleared } from "./clearance.ts";
import type { Operation, RemoteUse } from "./operation.ts";
import type { Session } from "./session.ts";

export type Perform<Table extends Record<string, Operation>> = <Name extends keyof Table & string>(
  session: Session,
  name: Name,
  input: z.input<Table[Name]["input"]>,
) => Promise<Awaited<ReturnType<Table[Name]["run"]>>>;

/** The way into a table of operations: it checks the caller's role, clearance and input, then runs the one named. */
export function performer<Table extends Record<string, Operation>>(table: Table): Perform<Table> {
  async function perform(session: Session, name: string, input: unknown): Promise<unknown> {
    const operation = Object.hasOwn(table, name) ? table[name] : undefined;
    if (!operation) throw invalid("unknown_operation", `There is no operation ${name}.`, "The reference lists them.");
    const actor = await session.actor();
    authorize(actor, operation.permission);
    const { remote } = operation;
    if (session.remote) {
      if (!remote)
        throw forbidden("local_only", `${name} is not offered remotely.`, `Run \`hearsay ${name}\` in the project.`);
      refuseOtherFields(name, operation, remote, input);
    }
    requireClearance(actor, remote ? (remote.clearance ?? "public") : "private", name);
    const parsed = parseInput(operation.input, input);
    const reads = operation.permission === "read" || (remote !== false && remote.reads);
    return session.using(operation.refUse?.(parsed) ?? (reads ? "read" : "change"), () =>
      remote && clearanceOf(actor) !== "private"
        ? runCleared({ name, operation, remote }, parsed, session, actor)
        : operation.run(parsed, session, actor),
    );
  }
  return perform as Perform<Table>;
}

function refuseOtherFields(name: string, operation: Operation, remote: RemoteUse, input: unknown): void {
  if (typeof input !== "object" || input === null || Array.isArray(input)) return;
  const known = operation.input instanceof z.ZodObject ? Object.keys(operation.input.shape) : [];
  const fields = known.filter((field) => !remote.without?.includes(field));
  const [other] = Object.entries(input).find(([field, value]) => value !== undefined && !fields.includes(field)) ?? [];
  if (other === undefined) return;
  throw invalid(
    "invalid_input",
    `${other.slice(0, 100)}: ${known.includes(other) ? "only the command line may give this field" : "unknown field"}`,
    `${name} takes ${listOf(fields) || "no fields"}.`,
    { field: other.slice(0, 100) },
  );
}
