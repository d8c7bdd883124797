import { join, resolve } from "node:path";
import type { Findings, PromisedOperation, Use } from "../../../adapters/traffic/findings.ts";
import { type Format, readEvidenceFile } from "../../../adapters/traffic/index.ts";
import { Traces } from "../../../adapters/traffic/traces.ts";
import { HearsayError } from "../../../core/errors.ts";
import { count } from "../../../core/text.ts";
import { Git, splitOnNul } from "../../../system/git/git.ts";
import { addUsage, toUsage, type Usage } from "./usage.ts";

const MAX_PATHS = 200_000;
const MAX_NAMED_REJECTIONS = 100;
const OPENAPI_KEY = `(^|[{,]) *["']?(openapi|swagger)["']? *: *["']?[23][."']`;
const NOT_OURS =
  /(^|\/)(node_modules|vendor|third_party|(__)?fixtures(__)?|testdata)\/|(^|\/)(package|composer)(-lock)?\.json$/;

interface FileReport {
  file: string;
  format: Format;
  /** Requests, traces or operations. */
  read: number;
  skipped: number;
  rejected: number;
}

export interface Gathered {
  files: FileReport[];
  /** The first 100 of each file. The file's report counts them all. */
  rejected: Array<{ where: string; reason: string }>;
  operations: PromisedOperation[];
  /** By method and path. */
  usages: Map<string, Usage>;
}

export interface FileContext {
  root: string;
  cwd: string;
  signal: AbortSignal;
}

/** Reads the named files, then the repository's own OpenAPI documents. */
export async function gatherEvidence(names: readonly string[], { root, cwd, signal }: FileContext): Promise<Gathered> {
  const gathered: Gathered = { files: [], rejected: [], operations: [], usages: new Map() };
  const traces = new Traces();
  const read = async (path: string, name: string): Promise<void> => {
    const report: FileReport = { file: name, format: "empty", read: 0, skipped: 0, rejected: 0 };
    report.format = await readEvidenceFile(path, { name, traces, signal, findings: collectInto(gathered, report) });
    gathered.files.push(report);
  };

  const named = new Map(names.map((name) => [name === "-" ? "/dev/stdin" : resolve(cwd, name), name]));
  for (const [path, name] of named) await read(path, name);
  for (const name of await findOpenApiFiles(root)) {
    if (named.has(join(root, name))) continue;
    const before = gathered.rejected.length;
    await read(join(root, name), name).catch((error: unknown) => {
      if (!(error instanceof HearsayError)) throw error;
      gathered.rejected.length = before;
      // Nobody asked for this file, so it must not stop the run. It may only mention OpenAPI.
      if (error.code !== "unknown_format") gathered.rejected.push({ where: name, reason: error.message });
    });
  }
  traces.finish();
  return gathered;
}

function collectInto({ rejected, operations, usages }: Gathered, report: FileReport): Findings {
  const reject = (place: string, reason: string): void => {
    if (++report.rejected <= MAX_NAMED_REJECTIONS) rejected.push({ where: report.file + place, reason });
  };
  return {
    reject,
    skip: () => void report.skipped++,
    operation(operation: PromisedOperation): void {
      report.read++;
      operations.push(operation);
    },
    use(use: Use): void {
      const key = `${use.method} ${use.path}`;
      const known = usages.get(key);
      if (!known && usages.size >= MAX_PATHS) {
        reject("", `a request is past the limit of ${count(MAX_PATHS, "different path")}`);
        return;
      }
      report.read++;
      if (known) addUsage(known, toUsage(use));
      else usages.set(key, toUsage(use));
    },
  };
}

async function findOpenApiFiles(root: string): Promise<string[]> {
  const kinds = ["*.json", "*.yaml", "*.yml"];
  const found = await new Git(root).ask(["--no-literal-pathspecs", "grep", "-lIzE", OPENAPI_KEY, "--", ...kinds]);
  return splitOnNul(found ?? "").filter((path) => !NOT_OURS.test(path));
}
