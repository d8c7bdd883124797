import { lstat, writeFile } from "node:fs/promises";
import { join } from "node:path";
import picomatch from "picomatch";
import { readUntrustedFile } from "../../../system/untrusted-file.ts";
import type { RunRequest } from "../runner.ts";

const STALE = "stale-reports";
/** Builds copy test data here, and TestNG repeats its results. */
const NOT_RESULTS = /(^|\/)(classes|test-classes|resources|fixtures|junitreports)\//;

/** Call before a run. Reports that exist by then were committed or left by the set-up, and are not results. */
export async function noteStaleReports(request: RunRequest, files: ReadonlySet<string>): Promise<void> {
  await writeFile(join(request.scratch, STALE), [...(await fingerprintReports(request, files)).values()].join("\0"));
}

/** The text of each report that the run wrote, by path. */
export async function freshReports(request: RunRequest, files: ReadonlySet<string>): Promise<Map<string, string>> {
  const stale = (await readUntrustedFile(request.scratch, STALE))?.split("\0");
  const reports = new Map<string, string>();
  if (!stale) return reports;
  const known = new Set(stale);
  for (const [path, fingerprint] of await fingerprintReports(request, files)) {
    const text = known.has(fingerprint) ? undefined : await readUntrustedFile(request.root, path);
    if (text?.includes("<testsuite")) reports.set(path, text);
  }
  return reports;
}

async function fingerprintReports(
  { root, reports }: RunRequest,
  files: ReadonlySet<string>,
): Promise<Map<string, string>> {
  const mayBeReport = reports
    ? picomatch(reports, { dot: true })
    : (path: string): boolean => path.endsWith(".xml") && !NOT_RESULTS.test(path);
  const fingerprints = new Map<string, string>();
  for (const path of [...files].filter((each) => mayBeReport(each)).sort()) {
    // The change time is used because, unlike the modification time, a copy does not preserve it.
    const { ino, ctimeNs } = await lstat(join(root, path), { bigint: true });
    fingerprints.set(path, `${ino} ${ctimeNs} ${path}`);
  }
  return fingerprints;
}
