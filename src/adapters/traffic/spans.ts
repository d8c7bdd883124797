import type { RawRecord } from "../files/entry.ts";
import { type Use, WRITING_METHODS } from "./findings.ts";
import { foldName, httpUse } from "./paths.ts";
import { recordOf, recordsOf, statusOf, textOf } from "./values.ts";

/** What is kept of a span. */
export interface Span {
  id: string;
  /** Its parent, and the spans that a consumer links to. */
  causes: string[];
  /** What it is a use of, should nothing lead to it. */
  entry: Use | undefined;
  write: string | undefined;
  hop: string | undefined;
  failed: boolean;
}

/** The first of these attributes that the span has. The conventions have renamed most of them once. */
type Attribute = (...keys: string[]) => string | undefined;

const KINDS = ["unspecified", "internal", "server", "client", "producer", "consumer"];
const WRITING_OPERATION =
  /^(?:insert|update|upsert|delete|merge|replace|truncate|put|findand|findoneand|bulk|batchwrite|[hm]?set|h?del|[lr]push|[sxz]add|incr|decr)/i;
const WRITING_STATEMENT =
  /\b(?:(?:insert(?: or \w+| ignore)?|merge|replace) into|delete from|(?<!for |do |key )update) ([\w."`[\]]{1,100})/i;

export function readSpan(span: RawRecord): Span | undefined {
  const id = idOf(span, span.spanId ?? span.span_id);
  if (id === undefined) return undefined;
  const attribute = attributesOf(span);
  const kind = KINDS[Number(textOf(span.kind))] ?? textOf(span.kind)?.toLowerCase().replace("span_kind_", "");
  const parent = idOf(span, span.parentSpanId ?? span.parent_span_id);
  const links = kind === "consumer" ? recordsOf(span.links).map((link) => idOf(link, link.spanId ?? link.span_id)) : [];
  const destination = attribute(
    "messaging.destination.template",
    "messaging.destination.name",
    "messaging.destination",
  );
  const name = foldName(destination ?? textOf(span.name) ?? "unnamed");
  return {
    id,
    causes: [parent, ...links].filter((cause) => cause !== undefined),
    entry: entryOf(kind, parent === undefined, name, () => requestOf(span, attribute)),
    write: kind === "server" ? undefined : writeOf(attribute),
    hop: kind === "producer" || kind === "consumer" ? name : undefined,
    failed: /^2$|error/i.test(textOf(recordOf(span.status).code) ?? ""),
  };
}

function entryOf(
  kind: string | undefined,
  isRoot: boolean,
  name: string,
  request: () => Use | undefined,
): Use | undefined {
  const named = (method: string): Use => ({ method, path: name, failed: false, signedIn: false });
  if (kind === "server") return request() ?? named("rpc");
  if (kind === "consumer") return named("consume");
  if (!isRoot || kind === "client" || kind === "producer") return undefined;
  return request() ?? named("job");
}

function idOf(holder: RawRecord, spanId: unknown): string | undefined {
  const [trace, span] = [textOf(holder.traceId ?? holder.trace_id), textOf(spanId)];
  return trace && span && !/^0+$/.test(span) ? `${trace}/${span}` : undefined;
}

function attributesOf(span: RawRecord): Attribute {
  const values = new Map(recordsOf(span.attributes).map(({ key, value }) => [key, Object.values(recordOf(value))[0]]));
  return (...keys) => keys.map((key) => textOf(values.get(key))).find(Boolean);
}

function requestOf(span: RawRecord, attribute: Attribute): Use | undefined {
  const [namedMethod = "", namedTarget = ""] = (textOf(span.name) ?? "").split(" ", 2);
  const route = attribute("http.route")?.replace(/^\/?/, "/");
  return httpUse(
    attribute("http.request.method", "http.method") ?? namedMethod,
    route ?? attribute("url.path", "http.target", "url.full", "http.url") ?? namedTarget,
    statusOf(attribute("http.response.status_code", "http.status_code")),
    attribute("enduser.id", "user.id") !== undefined,
  );
}

function writeOf(attribute: Attribute): string | undefined {
  const system = attribute("db.system.name", "db.system");
  const statement = attribute("db.query.text", "db.statement") ?? "";
  if (system || statement) return databaseWrite(attribute, system ?? "database", statement);

  const bucket = attribute("aws.s3.bucket");
  if (bucket) return WRITING_OPERATION.test(attribute("rpc.method") ?? "") ? `bucket ${foldName(bucket)}` : undefined;
  const file = attribute("file.path", "file.name");
  // A file's name and folder are often a person's.
  if (file) return `${/\.[a-z]{2,5}$/.exec(file)?.[0].concat(" ") ?? ""}file`;
  if (!WRITING_METHODS.includes(attribute("http.request.method", "http.method") ?? "")) return undefined;
  const url = attribute("url.full", "http.url") ?? "";
  const host =
    attribute("peer.service", "server.address", "net.peer.name") ?? (URL.canParse(url) && new URL(url).hostname);
  return host ? `service ${foldName(host)}` : undefined;
}

function databaseWrite(attribute: Attribute, system: string, statement: string): string | undefined {
  // Literals go first: they are users' data, and may read like a statement.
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
  return table ? `table ${foldName(table)}` : foldName(system);
}
