import { oneLine } from "../../core/text.ts";
import { isRecord, type RawRecord } from "../files/entry.ts";
import { isTooDeep } from "../files/json-value.ts";
import { type Findings, METHODS, type PromisedOperation } from "./findings.ts";
import { pathOf } from "./paths.ts";
import { arrayOf, recordOf, recordsOf, statusOf, textOf } from "./values.ts";

const MAX_REFERENCES_IN_A_ROW = 16;

type Resolve = (value: unknown) => RawRecord;

export function isOpenApi(record: RawRecord): boolean {
  return /^[23](\.|$)/.test(textOf(record.openapi ?? record.swagger) ?? "");
}

/** Reads versions 2 and 3. References are followed within the document only; nothing is fetched. */
export function readOpenApi(document: RawRecord, findings: Findings): void {
  const resolve = resolverFor(document);
  for (const [path, listed] of Object.entries(recordOf(document.paths))) {
    if (path.startsWith("x-")) continue;
    const item = resolve(listed);
    if (!path.startsWith("/") || "$ref" in item) {
      const reason =
        "$ref" in item ? "its $ref leads out of this file; bundle the document" : "a path must start with /";
      findings.reject(` path ${oneLine(path, 80)}`, reason);
      continue;
    }
    for (const [key, operation] of Object.entries(item)) {
      const method = key.toUpperCase();
      if (!METHODS.includes(method)) continue;
      findings.operation({ method, path, ...describe(resolve(operation), item, document, resolve) });
    }
  }
}

function describe(
  operation: RawRecord,
  item: RawRecord,
  document: RawRecord,
  resolve: Resolve,
): Omit<PromisedOperation, "method" | "path"> {
  const listed = [...arrayOf(item.parameters), ...arrayOf(operation.parameters)].map(resolve);
  const parameters = [...new Map(listed.map((one) => [`${textOf(one.in)} ${textOf(one.name)}`, one])).values()];
  const body = parameters.find((one) => one.in === "body" || one.in === "formData") ?? resolve(operation.requestBody);
  const json = Object.entries(recordOf(body.content)).find(([type]) => type.includes("json"))?.[1];
  const bodyExample = exampleOf(body.in === "body" ? body : recordOf(json), resolve);
  const security = recordsOf(operation.security ?? document.security);
  const statuses = Object.keys(recordOf(operation.responses)).flatMap((code) => statusOf(code) ?? []);
  return {
    bases: basesOf(operation.servers ?? item.servers ?? document.servers ?? [{ url: document.basePath }]),
    summary: textOf(operation.summary) ?? textOf(operation.description) ?? textOf(operation.operationId),
    // An empty requirement means that anyone may call.
    secured: security.length > 0 && security.every((requirement) => Object.keys(requirement).length > 0),
    deprecated: operation.deprecated === true,
    status: statuses.sort().find((status) => status >= 200 && status < 400),
    parameters: parameters.flatMap((one) => {
      const name = textOf(one.name);
      if (!name || !(one.in === "path" || (one.in === "query" && one.required === true))) return [];
      return [{ name, in: one.in === "path" ? "path" : "query", example: textOf(exampleOf(one, resolve)) }];
    }),
    bodyExample: isTooDeep(bodyExample) ? undefined : bodyExample,
  };
}

function exampleOf(holder: RawRecord, resolve: Resolve): unknown {
  const schema = "schema" in holder ? resolve(holder.schema) : holder;
  const named = resolve(Object.values(recordOf(holder.examples))[0]).value;
  const ofSchema = schema.example ?? arrayOf(schema.examples)[0] ?? schema.default ?? arrayOf(schema.enum)[0];
  return holder.example ?? holder["x-example"] ?? named ?? ofSchema;
}

function basesOf(servers: unknown): string[] {
  const bases = recordsOf(servers).map(({ url, variables }) => {
    const filled = (textOf(url) ?? "").replace(
      /\{([^{}]*)\}/g,
      (whole, name: string) => textOf(recordOf(recordOf(variables)[name]).default) ?? whole,
    );
    return (pathOf(filled.replace(/^\/\//, "http://")) ?? "").replace(/\/$/, "");
  });
  return bases.length > 0 ? [...new Set(bases)] : [""];
}

/** A reference that cannot be followed stays as it is. */
function resolverFor(document: RawRecord): Resolve {
  return (value) => {
    let current = recordOf(value);
    for (let step = 0; step < MAX_REFERENCES_IN_A_ROW; step++) {
      const reference = textOf(current.$ref);
      if (!reference?.startsWith("#/")) break;
      const keys = reference.slice(2).split("/").map(unescapeKey);
      const target = keys.reduce<unknown>((parent, key) => (Object(parent) as RawRecord)[key], document);
      if (!isRecord(target)) break;
      current = target;
    }
    return current;
  };
}

function unescapeKey(key: string): string {
  return key.replace(/%7B/gi, "{").replace(/%7D/gi, "}").replaceAll("~1", "/").replaceAll("~0", "~");
}
