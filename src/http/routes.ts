import { z } from "zod";
import { type RemoteOperation, remoteOperations } from "../operations/index.ts";
import type { Schema } from "./input.ts";
import { Paging } from "./paging.ts";

export interface Route extends RemoteOperation {
  path: string;
  /** The input over HTTP, and its properties. */
  schema: Schema;
  fields: Record<string, Schema>;
}

function describe(input: z.ZodObject): Pick<Route, "schema" | "fields"> {
  const { $schema, ...schema } = z.toJSONSchema(input, { io: "input", unrepresentable: "any" });
  return { schema, fields: (schema.properties ?? {}) as Route["fields"] };
}

function withPaging(input: z.ZodObject): z.ZodObject {
  const size: unknown = input.shape.limit?.safeParse(undefined).data;
  const { limit } = Paging.shape;
  return input.extend({ ...Paging.shape, limit: typeof size === "number" ? limit.unwrap().default(size) : limit });
}

export function operationRoutes(): Route[] {
  return remoteOperations().map((operation) => ({
    ...operation,
    ...describe(operation.paging ? withPaging(operation.input) : operation.input),
    path: `/api/${operation.name.replaceAll(" ", "/")}`,
  }));
}
