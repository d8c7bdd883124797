import { isRecord, type RawRecord } from "../files/entry.ts";
import { scanToEnd } from "../files/json-value.ts";
import type { Use } from "./findings.ts";
import { toHttpUse } from "./paths.ts";
import { parseStatus, toTrimmedText } from "./values.ts";

/** `[time] "`, with the user before it. A virtual host or a container's name may come first. */
const OPENING = /(?:^|[ \t])([^\s]{1,256})[ \t]{1,8}\[[^\][]{8,64}\][ \t]{1,8}"/;
const OPENING_WITHIN = 2048;
const REQUEST_LINE = /^([A-Za-z]{3,7}) (\S+)/;

/** A line in the common or combined format. `no_request` is a whole line about something that was not HTTP. */
export function parseLogLine(line: string): Use | "no_request" | undefined {
  const opening = OPENING.exec(line.slice(0, OPENING_WITHIN));
  if (!opening) return undefined;
  const start = opening.index + opening[0].length;
  // The request is quoted and escaped as a JSON string is.
  const scan = { at: start, depth: 0, inString: true };
  if (!scanToEnd(line, scan)) return undefined;
  const status = /^[ \t]+(\d{3}|-)(?:\s|$)/.exec(line.slice(scan.at, scan.at + 15))?.[1];
  if (status === undefined) return undefined;
  const [, method = "", target = ""] = REQUEST_LINE.exec(line.slice(start, scan.at - 1)) ?? [];
  return toHttpUse(method, target, parseStatus(status), isNamedUser(opening[1])) ?? "no_request";
}

function isNamedUser(user: string | undefined): boolean {
  return user !== undefined && user !== "-" && user !== '""';
}

/** Keys in lower case and without punctuation, so that `req.method`, `req_method` and `{req: {method}}` are one. */
function keySpellings(owners: string, names: string): string[] {
  return names.split(" ").flatMap((name) => ["", ...owners.split(" ")].map((owner) => owner + name));
}

const RESPONSE = "res response http httpresponse httprequest downstream edgeresponse sc";
const TARGET = "originalurl requesturi uri url path target uristem";
const REQUEST = "req request http httprequest httprequestrequest clientrequest cs";
const KEYS = {
  method: keySpellings(REQUEST, "method verb"),
  target: [...keySpellings(REQUEST, TARGET), "urlpath", "urloriginal", "urlfull"],
  line: ["request", "requestline", "httprequest", "message", "msg"],
  status: [...keySpellings(RESPONSE, "statuscode status"), "responsecode", "response", "code"],
  user: keySpellings("remote req auth client", "user userid username"),
};
const MAX_KEY_DEPTH = 4;

function flatten(record: RawRecord, fields: Map<string, string>, prefix = "", depth = 1): Map<string, string> {
  for (const [key, value] of Object.entries(record)) {
    const name = prefix + key.toLowerCase().replace(/[^a-z]/g, "");
    const text = toTrimmedText(value);
    if (text !== undefined) fields.set(name, text);
    else if (isRecord(value) && depth < MAX_KEY_DEPTH) {
      flatten(value, fields, /^(attributes|fields|meta|jsonpayload)$/.test(name) ? "" : name, depth + 1);
    }
  }
  return fields;
}

/** A line of a JSON log, as web servers, proxies and logging libraries write it. Undefined if it is no request. */
export function parseLogRecord(record: RawRecord): Use | undefined {
  const fields = flatten(record, new Map());
  const valuesOf = (keys: readonly string[]): string[] => keys.flatMap((key) => fields.get(key) ?? []);
  const status = valuesOf(KEYS.status).map(parseStatus).find(Boolean);
  const signedIn = valuesOf(KEYS.user).some(isNamedUser);
  const [method] = valuesOf(KEYS.method);
  for (const target of method ? valuesOf(KEYS.target) : []) {
    const use = toHttpUse(method ?? "", target, status, signedIn);
    if (use) return use;
  }
  // A container's log wraps the server's own line.
  for (const line of valuesOf([...KEYS.line, "log"])) {
    const [, verb = "", target = ""] = REQUEST_LINE.exec(line) ?? [];
    const use = toHttpUse(verb, target, status, signedIn) ?? parseLogLine(line);
    if (typeof use === "object") return use;
  }
  return undefined;
}
