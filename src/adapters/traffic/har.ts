import { groupBy } from "../../core/lists.ts";
import { type RawRecord, toRecord, toRecords } from "../files/entry.ts";
import type { Findings } from "./findings.ts";
import { toHttpUse } from "./paths.ts";
import { parseStatus, toArray, toTrimmedText } from "./values.ts";

const ASSET_TYPE = /^(?:image|font|audio|video)\/|^text\/css|javascript/;

export function isHar(record: RawRecord): boolean {
  return Array.isArray(toRecord(record.log).entries);
}

export function readHar(har: RawRecord, findings: Findings): void {
  const entries = toArray(toRecord(har.log).entries).map((entry) => {
    const [request, response] = [toRecord(toRecord(entry).request), toRecord(toRecord(entry).response)];
    const url = toTrimmedText(request.url);
    const type = toTrimmedText(toRecord(response.content).mimeType) ?? "";
    return { request, response, url, site: siteName(url ?? ""), type };
  });
  // A browser also records what a page asks of others. The product is the site that gave the most pages and data.
  const home = commonestSite(entries.filter(({ type }) => /html|json/.test(type))) ?? commonestSite(entries);

  for (const [index, { request, response, url, site, type }] of entries.entries()) {
    const method = toTrimmedText(request.method);
    if (!method || !url || !/^[a-z-]+$/i.test(method)) {
      findings.reject(` entry ${index + 1}`, "the entry has no request with a method and a URL");
      continue;
    }
    const signedIn = toRecords(request.headers).some(({ name }) =>
      /^(authorization|x-api-key)$/i.test(toTrimmedText(name) ?? ""),
    );
    const use = toHttpUse(method, url, parseStatus(response.status), signedIn);
    const isAsset = method === "GET" && ASSET_TYPE.test(type);
    if (use && !isAsset && (site === home || url.startsWith("/"))) findings.use(use);
    else findings.skip();
  }
}

/** `api.shop.example` and `www.shop.example` are one site, and so are two ports of one machine. */
function siteName(url: string): string | undefined {
  if (!/^https?:/i.test(url) || !URL.canParse(url)) return undefined;
  const { hostname } = new URL(url);
  if (/^(localhost|127\.0\.0\.1|\[::1\])$/.test(hostname)) return "localhost";
  if (/^[\d.]+$/.test(hostname)) return hostname;
  const labels = /\.(co|com|org|net|ac|gov)\.[a-z]{2}$/.test(hostname) ? 3 : 2;
  return hostname.split(".").slice(-labels).join(".");
}

function commonestSite(entries: ReadonlyArray<{ site: string | undefined }>): string | undefined {
  return [...groupBy(entries, ({ site }) => site || null)].sort(([, a], [, b]) => b.length - a.length)[0]?.[0];
}
