import type { z } from "zod";
import { CASES_FOLDER, Case } from "../../core/cases/case.ts";
import { HearsayError, invalid } from "../../core/errors.ts";
import { count } from "../../core/text.ts";
import { parseYaml } from "../../system/yaml.ts";
import type { FileSource } from "./source.ts";

const MAX_FAULTS = 20;

export interface LoadedCase extends Case {
  file: string;
  /** Where the case was read from. Its baselines are read from the same place. */
  source: FileSource;
}

export function parseCase(name: string, content: string | Uint8Array, schema: z.ZodType<Case> = Case): Case {
  return parseYaml(schema, { name, content, errorCode: "invalid_case", dataKeys: ["equals", "schema", "json"] });
}

/** Loads every case. If any is broken, nothing runs: one error names the file and line of each fault. */
export async function loadCases(source: FileSource): Promise<LoadedCase[]> {
  const files = (await source.list(CASES_FOLDER)).filter((path) => /(^|\/)[^./][^/]*\.ya?ml$/i.test(path));
  const contents = await source.read(files);
  const cases = new Map<string, LoadedCase>();
  const faults: string[] = [];
  for (const [index, file] of files.entries()) {
    const content = contents[index];
    if (!content) continue;
    try {
      const parsed = parseCase(file, content);
      const duplicate = cases.get(parsed.id);
      if (duplicate) faults.push(`${file}:${lineOfId(content)}: id: ${parsed.id} is also the id of ${duplicate.file}`);
      else cases.set(parsed.id, { ...parsed, file, source });
    } catch (error) {
      if (!(error instanceof HearsayError)) throw error;
      faults.push(error.message);
    }
  }
  if (faults.length === 0) return [...cases.values()];
  const more = faults.length > MAX_FAULTS ? [`and ${count(faults.length - MAX_FAULTS, "more file")}`] : [];
  throw invalid(
    "invalid_case",
    [...faults.slice(0, MAX_FAULTS), ...more].join("\n"),
    `Correct ${faults.length > 1 ? "these cases" : "the case"}${source.label}. Nothing was run.`,
  );
}

function lineOfId(content: Buffer): number {
  const lines = content.toString().split("\n");
  return lines.findIndex((line) => /^\s*["']?id["']?\s*:/.test(line)) + 1 || 1;
}
