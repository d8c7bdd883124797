import type { z } from "zod";
import type { Actor, Permission } from "../core/roles.ts";
import type { Project } from "../domain/project.ts";
import type { RecordsUse, Session } from "./session.ts";

/** One thing that a caller can ask for, through any face. Its result is the JSON that callers rely on. */
export interface Operation<Input extends z.ZodType = z.ZodType, Result = unknown> {
  permission: Permission;
  remote: RemoteUse | false;
  input: Input;
  refUse?(input: z.output<Input>): RecordsUse;
  run(input: z.output<Input>, session: Session, actor: Actor): Promise<Result>;
}

/** What every definition states before its handler. `remote` is checked against the input's fields. */
export interface Declaration<Input extends z.ZodType> {
  permission: Permission;
  /**
   * The terms for callers over HTTP and MCP, or `false` for the command line only. A remote caller never names a path
   * on this machine, chooses a command, holds the server for ever or handles tokens: such an operation is `false`, or
   * goes `without` those fields.
   */
  remote: NoInfer<RemoteUse<keyof z.output<Input> & string>> | false;
  input: Input;
  /** How it uses records that are kept in a git ref. Left out, a read reads them and anything else changes them. */
  refUse?(input: NoInfer<z.output<Input>>): RecordsUse;
}

export type RemoteUse<Field extends string = string> = {
  /** Fields that only the command line may give. */
  without?: readonly Field[];
} & (
  | Read<Field>
  | ActOnSubjects<Field>
  // It works on, or answers from, all reports at once.
  | { clearance: "private"; reads?: never; subjects?: never; paging?: never }
);

/** It changes nothing, and is given a store that holds only what the caller may see. */
interface Read<Field extends string> {
  reads: true;
  /** For a list, which HTTP serves in pages. */
  paging?: {
    /** `offset` if the operation can skip rows itself, and `limit` if it can only stop early. */
    by: ("limit" | "offset") & Field;
    /** The key that holds the rows, where the result is not itself the list. */
    rows?: string;
  };
  clearance?: never;
  subjects?: never;
}

/** It changes the records that its input names, and the caller has to be cleared for each of them. */
interface ActOnSubjects<Field extends string> {
  /** The fields that hold ids. One called `id`, `ids`, `*_id` or `*_ids` cannot be left out. */
  subjects: Partial<Record<Field, Subject>> & Record<Extract<Field, `${`${string}_` | ""}id${"s" | ""}`>, Subject>;
  /** Any caller may also use it without naming a record. Left out, that takes private clearance. */
  clearance?: "public";
  reads?: never;
  paging?: never;
}

export type RecordKind = "problem" | "signal" | "task" | "outbox_item" | "proposal" | "finding";

/** `unrestricted` names what every reader may see, such as a lesson. With `checked_in_run`, the handler checks each id. */
export type Subject = RecordKind | "unrestricted" | "checked_in_run";

/** An operation that needs no store. */
export function operation<Input extends z.ZodType, Result>(
  definition: Declaration<Input> & Pick<Operation<Input, Result>, "run">,
): Operation<Input, Result> {
  return definition as Operation<Input, Result>;
}

interface ProjectHandler<Input extends z.ZodType, Result> {
  input: Input;
  run(input: z.output<Input>, project: Project, actor: Actor): Promise<Result>;
}

/** An operation on an initialised project. */
export function projectOperation<Input extends z.ZodType, Result>(
  definition: Declaration<Input> & ProjectHandler<Input, Result>,
): Operation<Input, Result> {
  return operation({
    ...definition,
    run: async (input, session, actor) => definition.run(input, await session.project(), actor),
  });
}

/** A read of the project that every role with the permission `read` may ask for, through any face. */
export function readOperation<Input extends z.ZodType, Result>(
  definition: ProjectHandler<Input, Result> & NoInfer<Pick<Read<keyof z.output<Input> & string>, "paging">>,
): Operation<Input, Result> {
  const { paging, input, run } = definition;
  return projectOperation({ permission: "read", remote: { reads: true, paging }, input, run });
}

export * from "../core/parse/fields.ts";
