import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { onTestFinished } from "vitest";
import { CaseRun } from "../../src/core/cases/plan.ts";
import { runProcess } from "../../src/system/process.ts";
import { parseCase } from "../../src/verify/cases/load.ts";
import { type CaseContext, runCase } from "../../src/verify/cases/run/index.ts";
import { type FileSource, filesOnDisk } from "../../src/verify/cases/source.ts";

export function folderWith(files: Record<string, string> = {}) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "case-")));
  onTestFinished(() => rmSync(root, { recursive: true, force: true }));
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(root, name)), { recursive: true });
    writeFileSync(join(root, name), text);
  }
  return root;
}

export const sees = (probe: unknown, assert: object, wait?: object) => ({ target: "it", probe, assert, wait });

export function caseWith(keys: object, source: FileSource = filesOnDisk("/nonexistent")) {
  const usual = { id: "a", priority: "P0", trigger: { run: "true" }, expects: [sees("trigger", { equals: "" })] };
  return { ...parseCase("a.yaml", JSON.stringify({ ...usual, ...keys })), file: "a.yaml", source };
}

export function contextWith(changes: Partial<CaseContext> = {}): CaseContext {
  return {
    root: folderWith(),
    home: join(folderWith(), "home"),
    readable: [],
    sandbox: { name: "none", run: runProcess },
    timeoutMs: 60_000,
    signal: new AbortController().signal,
    ...changes,
  };
}

export async function run(keys: object, changes?: Partial<CaseContext>, source?: FileSource) {
  const result = CaseRun.parse(await runCase(contextWith(changes), caseWith(keys, source)));
  return { ...result, verdicts: result.expectations.map(({ verdict }) => verdict) };
}

export const HOME = "http://127.0.0.1:$HEARSAY_PORT";
