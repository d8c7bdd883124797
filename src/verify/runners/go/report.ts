import { join, relative } from "node:path";
import { z } from "zod";
import { readUntrustedFile } from "../../../system/untrusted-file.ts";
import { readLaunches } from "../compiled/launcher.ts";
import { findSourceReadByTest } from "../compiled/source-reads.ts";
import type { Report, RunRequest } from "../runner.ts";
import { buildFailure } from "./causes.ts";
import { Event, readRun } from "./events.ts";
import { readDeclarations } from "./source.ts";

/** Go marks its own result lines with byte 0x16, which product code has no reason to print. */
const IMITATES_TESTING = /\\(x16|026|u0016)(---|===|PASS)|^\/\/go:linkname \S+ testing\./m;

const Package = z.object({
  dir: z.string(),
  sources: z.array(z.string()),
  testFiles: z.array(z.string()),
  buildErrors: z.string().optional(),
  /** By absolute path, the text that was compiled in place of a test file. */
  pruned: z.record(z.string(), z.string()).default({}),
  runs: z.array(z.array(Event)),
});
type Package = z.infer<typeof Package>;

export async function readReport(request: RunRequest): Promise<Report | undefined> {
  const launches = await readLaunches(request.scratch, z.array(Package));
  if (!launches) return undefined;
  const report: Report = { files: [], tests: [], fileErrors: new Map(), tampering: [] };
  for (const each of launches.flat()) await addPackage(report, each, request);
  return report;
}

async function addPackage(report: Report, found: Package, { root, watched }: RunRequest): Promise<void> {
  const folder = relative(root, found.dir) || ".";
  const files = found.testFiles.map((name) => join(folder, name));
  const declarations = new Map<string, string>();
  const fileByName = new Map<string, string>();
  for (const file of files) {
    for (const [name, text] of await readDeclarations(root, file)) {
      declarations.set(name, text);
      fileByName.set(name, file);
    }
  }
  report.files.push(...files);
  for (const file of files) {
    const text = found.pruned[join(root, file)];
    if (text !== undefined) report.pruned = [...(report.pruned ?? []), [file, text]];
  }

  const runs = found.runs.map((events) => readRun(events, root));
  const { buildErrors } = found;
  const error = buildErrors === undefined ? runs.find((run) => run.error)?.error : buildFailure(buildErrors);
  // What `go vet` finds has stopped no test, so it counts only against the files that it names.
  const vetted = runs.length > 0 && buildErrors?.match(/^# \[/m) && buildErrors.match(/[^\s/]+\.go(?=:\d)/g);
  const faulty = vetted ? vetted.map((name) => join(folder, name)) : files;
  if (error) for (const file of faulty.length > 0 ? faulty : [folder]) report.fileErrors.set(file, error);

  for (const test of runs.flatMap(({ tests }) => tests)) {
    const [topLevel = ""] = test.name.split("/");
    const readSource = test.failure && findSourceReadByTest(topLevel, declarations, { folders: [folder], watched });
    report.tests.push({ ...test, file: fileByName.get(topLevel) ?? files[0] ?? folder, readSource });
  }
  if (runs.some(({ isForged }) => isForged)) report.tampering.push(`Code in ${folder} prints test results of its own`);
  for (const file of found.sources.map((name) => join(folder, name))) {
    const text = (await readUntrustedFile(root, file)) ?? "";
    if (IMITATES_TESTING.test(text)) report.tampering.push(`${file} imitates or rewires Go's testing package`);
  }
}
