import { existsSync } from "node:fs";
import { join } from "node:path";
import { listOf, oneLine } from "../../../core/text.ts";
import type { Report, RunRequest, SilentRun } from "../runner.ts";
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
export async function describeRun({ scratch }: RunRequest): Promise<SilentRun> {
  const records = await readRecords(scratch);
  if (!records) return { sawTool: true, text: "The records that its tests left are damaged." };
  const names = [...new Set(ofKind(records, "program").map(({ name }) => oneLine(name, 100)))];
  const ran = names.length > 0 ? `It ran ${listOf(names.slice(-MAX_PROGRAMS), "and")}, but` : "It";
  return ofKind(records, "tool").length > 0
    ? { sawTool: true, text: `${ran} ended before its test tool had reported.` }
    : { sawTool: false, text: `${ran} started no test tool that Hearsay knows.` };
}
