import { oneLine } from "../../core/text.ts";
import { isRecord, type RawRecord, toRecord, toRecords } from "../files/entry.ts";
import { isTooDeep } from "../files/json-value.ts";
import { type Findings, METHODS, type PromisedOperation } from "./findings.ts";
import { extractPath } from "./paths.ts";
import { parseStatus, toArray, toTrimmedText } from "./values.ts";

const MAX_REFERENCES_IN_A_ROW = 16;

type Resolve = (value: unknown) => RawRecord;

export function isOpenApi(record: RawRecord): boolean {
  return /^[23](\.|$)/.test(toTrimmedText(record.openapi ?? record.swagger) ?? "");
}

/** Reads versions 2 and 3. References are followed within the document only; nothing is fetched. */
export function readOpenApi(document: RawRecord, findings: Findings): void {
  const resolve = createResolver(document);
  for (const [path, listed] of Object.entries(toRecord(document.paths))) {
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
      findings.operation({ method, path, ...readOperation(resolve(operation), item, document, resolve) });
    }
  }
}

function readOperation(
  operation: RawRecord,
  item: RawRecord,
  document: RawRecord,
  resolve: Resolve,
): Omit<PromisedOperation, "method" | "path"> {
  const listed = [...toArray(item.parameters), ...toArray(operation.parameters)].map(resolve);
  const parameters = [
    ...new Map(listed.map((one) => [`${toTrimmedText(one.in)} ${toTrimmedText(one.name)}`, one])).values(),
  ];
  const body = parameters.find((one) => one.in === "body" || one.in === "formData") ?? resolve(operation.requestBody);
  const json = Object.entries(toRecord(body.content)).find(([type]) => type.includes("json"))?.[1];
  const bodyExample = findExample(body.in === "body" ? body : toRecord(json), resolve);
  const security = toRecords(operation.security ?? document.security);
  const statuses = Object.keys(toRecord(operation.responses)).flatMap((code) => parseStatus(code) ?? []);
  return {
    bases: listBasePaths(operation.servers ?? item.servers ?? document.servers ?? [{ url: document.basePath }]),
    summary:
      toTrimmedText(operation.summary) ?? toTrimmedText(operation.description) ?? toTrimmedText(operation.operationId),
    // An empty requirement means that anyone may call.
    secured: security.length > 0 && security.every((requirement) => Object.keys(requirement).length > 0),
    deprecated: operation.deprecated === true,
    status: statuses.sort().find((status) => status >= 200 && status < 400),
    parameters: parameters.flatMap((one) => {
      const name = toTrimmedText(one.name);
      if (!name || !(one.in === "path" || (one.in === "query" && one.required === true))) return [];
      return [{ name, in: one.in === "path" ? "path" : "query", example: toTrimmedText(findExample(one, resolve)) }];
    }),
    bodyExample: isTooDeep(bodyExample) ? undefined : bodyExample,
  };
}

function findExample(holder: RawRecord, resolve: Resolve): unknown {
  const schema = "schema" in holder ? resolve(holder.schema) : holder;
  const named = resolve(Object.values(toRecord(holder.examples))[0]).value;
  const ofSchema = schema.example ?? toArray(schema.examples)[0] ?? schema.default ?? toArray(schema.enum)[0];
  return holder.example ?? holder["x-example"] ?? named ?? ofSchema;
}

function listBasePaths(servers: unknown): string[] {
  const bases = toRecords(servers).map(({ url, variables }) => {
    const filled = (toTrimmedText(url) ?? "").replace(
      /\{([^{}]*)\}/g,
      (whole, name: string) => toTrimmedText(toRecord(toRecord(variables)[name]).default) ?? whole,
    );
    return (extractPath(filled.replace(/^\/\//, "http://")) ?? "").replace(/\/$/, "");
  });
  return bases.length > 0 ? [...new Set(bases)] : [""];
}

/** A reference that cannot be followed stays as it is. */
function createResolver(document: RawRecord): Resolve {
  return (value) => {
    let current = toRecord(value);
    for (let step = 0; step < MAX_REFERENCES_IN_A_ROW; step++) {
      const reference = toTrimmedText(current.$ref);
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
