import { existsSync } from "node:fs";
import { join } from "node:path";
import { listOf, oneLine } from "../../../core/text.ts";
import type { Report, RunRequest } from "../runner.ts";
import { ofKind, type RunRecord, readRecords, STOPPED } from "./records.ts";

const MAX_PROGRAMS = 8;

/** What the steps of the command did, besides running tests. */
export function describeChain(
  scratch: string,
  records: RunRecord[],
): Pick<Report, "failedSteps" | "isStopped" | "notes"> {
  return {
    failedSteps: [...new Set(ofKind(records, "failedChecker").map(({ step }) => oneLine(step, 200)))],
    isStopped: existsSync(join(scratch, STOPPED)),
    notes: ofKind(records, "remark").map(({ text }) => oneLine(text, 300)),
  };
}

/** Names the packages and scripts that a run without results did start. */
export async function describeRun({ scratch }: RunRequest): Promise<string> {
  const records = await readRecords(scratch);
  if (!records) return "Its records are damaged.";
  const names = [...new Set(ofKind(records, "program").map(({ name }) => oneLine(name, 100)))];
  if (names.length === 0) return "It started no Node program that Hearsay could follow.";
  return `It ran ${listOf(names.slice(-MAX_PROGRAMS), "and")}, and no test tool that Hearsay knows got to its end.`;
}
