import { type RawRecord, toRecord, toRecords } from "../files/entry.ts";
import { type Use, WRITING_METHODS } from "./findings.ts";
import { maskName, toHttpUse } from "./paths.ts";
import { parseStatus, toTrimmedText } from "./values.ts";

/** What is kept of a span. */
export interface Span {
  id: string;
  /** Its parent, and the spans that a consumer links to. */
  causes: string[];
  /** The request, message or job that this span handles. It counts only if no other entry point leads to the span. */
  entry: Use | undefined;
  /** Where it wrote, such as "table orders". */
  write: string | undefined;
  /** The queue or topic that it sent to or read from. */
  hop: string | undefined;
  failed: boolean;
}

/** The first of these attributes that the span has. The conventions have renamed most of them once. */
type Attribute = (...keys: string[]) => string | undefined;

const KINDS = ["unspecified", "internal", "server", "client", "producer", "consumer"];
const DESTINATION_KEYS = ["messaging.destination.template", "messaging.destination.name", "messaging.destination"];
const WRITING_OPERATION =
  /^(?:insert|update|upsert|delete|merge|replace|truncate|put|findand|findoneand|bulk|batchwrite|[hm]?set|h?del|[lr]push|[sxz]add|incr|decr)/i;
const WRITING_STATEMENT =
  /\b(?:(?:insert(?: or \w+| ignore)?|merge|replace) into|delete from|(?<!for |do |key )update) ([\w."`[\]]{1,100})/i;

export function readSpan(span: RawRecord): Span | undefined {
  const id = qualifiedSpanId(span, span.spanId ?? span.span_id);
  if (id === undefined) return undefined;
  const attribute = attributeReader(span);
  const kind =
    KINDS[Number(toTrimmedText(span.kind))] ?? toTrimmedText(span.kind)?.toLowerCase().replace("span_kind_", "");
  const parent = qualifiedSpanId(span, span.parentSpanId ?? span.parent_span_id);
  const links =
    kind === "consumer" ? toRecords(span.links).map((link) => qualifiedSpanId(link, link.spanId ?? link.span_id)) : [];
  const destination = attribute(...DESTINATION_KEYS);
  const name = maskName(destination ?? toTrimmedText(span.name) ?? "unnamed");
  const method = nameEntryPoint(kind, parent === undefined);
  const request = method === "rpc" || method === "job" ? readRequest(span, attribute) : undefined;
  return {
    id,
    causes: [parent, ...links].filter((cause) => cause !== undefined),
    entry: method && (request ?? { method, path: name, failed: false, signedIn: false }),
    write: kind === "server" ? undefined : describeWrite(attribute),
    hop: kind === "producer" || kind === "consumer" ? name : undefined,
    failed: /^2$|error/i.test(toTrimmedText(toRecord(span.status).code) ?? ""),
  };
}

/** What stands for the method of an entry point that is no HTTP request. Undefined if the span is no entry point. */
function nameEntryPoint(kind: string | undefined, isRoot: boolean): "rpc" | "consume" | "job" | undefined {
  if (kind === "server") return "rpc";
  if (kind === "consumer") return "consume";
  return isRoot && kind !== "client" && kind !== "producer" ? "job" : undefined;
}

function qualifiedSpanId(holder: RawRecord, spanId: unknown): string | undefined {
  const [trace, span] = [toTrimmedText(holder.traceId ?? holder.trace_id), toTrimmedText(spanId)];
  return trace && span && !/^0+$/.test(span) ? `${trace}/${span}` : undefined;
}

function attributeReader(span: RawRecord): Attribute {
  const values = new Map(toRecords(span.attributes).map(({ key, value }) => [key, Object.values(toRecord(value))[0]]));
  return (...keys) => keys.map((key) => toTrimmedText(values.get(key))).find(Boolean);
}

function readRequest(span: RawRecord, attribute: Attribute): Use | undefined {
  const [namedMethod = "", namedTarget = ""] = (toTrimmedText(span.name) ?? "").split(" ", 2);
  const route = attribute("http.route")?.replace(/^\/?/, "/");
  return toHttpUse(
    attribute("http.request.method", "http.method") ?? namedMethod,
    route ?? attribute("url.path", "http.target", "url.full", "http.url") ?? namedTarget,
    parseStatus(attribute("http.response.status_code", "http.status_code")),
    attribute("enduser.id", "user.id") !== undefined,
  );
}

function describeWrite(attribute: Attribute): string | undefined {
  const system = attribute("db.system.name", "db.system");
  const statement = attribute("db.query.text", "db.statement") ?? "";
  if (system || statement) return describeDatabaseWrite(attribute, system ?? "database", statement);

  const bucket = attribute("aws.s3.bucket");
  if (bucket) return WRITING_OPERATION.test(attribute("rpc.method") ?? "") ? `bucket ${maskName(bucket)}` : undefined;
  const file = attribute("file.path", "file.name");
  // A file's name and folder are often a person's.
  if (file) return `${/\.[a-z]{2,5}$/.exec(file)?.[0].concat(" ") ?? ""}file`;
  if (!WRITING_METHODS.includes(attribute("http.request.method", "http.method") ?? "")) return undefined;
  const url = attribute("url.full", "http.url") ?? "";
  const host =
    attribute("peer.service", "server.address", "net.peer.name") ?? (URL.canParse(url) && new URL(url).hostname);
  return host ? `service ${maskName(host)}` : undefined;
}

function describeDatabaseWrite(attribute: Attribute, system: string, statement: string): string | undefined {
  // String literals are removed first: they are users' data, and may read like a statement.
  const sql = statement
    .slice(0, 4096)
    .replace(/'[^']*(?:'|$)/g, "?")
    .replace(/\s+/g, " ");
  const written = /^ ?(?:insert|update|delete|merge|replace|with|\/\*)/i.test(sql)
    ? WRITING_STATEMENT.exec(sql)?.[1]
    : undefined;
  if (!written && !WRITING_OPERATION.test(attribute("db.operation.name", "db.operation") ?? sql)) return undefined;
  const table =
    attribute("db.collection.name", "db.sql.table", "db.mongodb.collection") ?? written?.replace(/["`[\]]/g, "");
  return table ? `table ${maskName(table)}` : maskName(system);
}
