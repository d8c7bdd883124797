import { readdir } from "node:fs/promises";
import { z } from "zod";
import { readUntrustedFile } from "../../../system/untrusted-file.ts";
import { parseJsonLines } from "../json-lines.ts";

/** A file that the run leaves if the command failed for a reason that is in no record. */
export const STOPPED = "stopped";

const PlainError = z.object({
  name: z.string().optional(),
  code: z.string().optional(),
  message: z.string(),
  frames: z.array(z.string()).default([]),
  actual: z.string().optional(),
  /** An assertion's actual value was `undefined`. */
  foundNothing: z.boolean().default(false),
});
/** `caught` is the error that an assertion such as `throws` did not expect. */
const ThrownError = PlainError.extend({ caught: PlainError.optional() });
export type ThrownError = z.infer<typeof ThrownError>;

const file = z.string();
const by = z.string().optional();
/** Old tools take any value as a title, such as a number or a row of a table. */
const title = z.unknown().transform((value) => (typeof value === "string" ? value : `${JSON.stringify(value)}`));

/** What a reporter writes when its run is over. */
const ReporterRecord = z.discriminatedUnion("kind", [
  /** `script` is the package script that started the tool. */
  z.object({ kind: z.literal("start"), script: z.string(), at: z.number() }),
  z.object({ kind: z.literal("file"), file }),
  z.object({
    kind: z.literal("result"),
    file,
    /** Empty when the result is the file's own. */
    titles: z.array(title),
    isSuite: z.boolean().default(false),
    outcome: z.enum(["passed", "failed", "skipped", "flaky"]),
    failureType: z.string().optional(),
    error: ThrownError.optional(),
  }),
]);

/** What the guards see in a test's process. None of it can make a test pass. */
const GuardRecord = z.discriminatedUnion("kind", [
  z.object({ kind: z.literal("crash"), file, error: ThrownError }),
  /** Unless `isCertain` is set, an action counts as tampering only when the product's code does it. */
  z.object({ kind: z.literal("tampering"), by, action: z.string(), isCertain: z.boolean().default(false) }),
  z.object({ kind: z.literal("read"), file: file.optional(), by, path: z.string(), test: title.optional() }),
  /** A package or script that the command ran with Node. */
  z.object({ kind: z.literal("program"), name: z.string() }),
  z.object({ kind: z.literal("tool") }),
  z.object({ kind: z.literal("failedChecker"), step: z.string() }),
  z.object({ kind: z.literal("remark"), text: z.string() }),
]);

export type RunRecord = z.infer<typeof ReporterRecord | typeof GuardRecord>;
export type RecordOf<Kind extends RunRecord["kind"]> = Extract<RunRecord, { kind: Kind }>;

/** The records of every process, or undefined when one is damaged. */
export async function readRecords(folder: string): Promise<RunRecord[] | undefined> {
  const names = (await readdir(folder)).filter((name) => /^\d+\.(results|notes)$/.test(name));
  const processes: RunRecord[][] = [];
  for (const name of names.sort((a, b) => Number.parseInt(a, 10) - Number.parseInt(b, 10))) {
    const text = await readUntrustedFile(folder, name);
    const schema = name.endsWith(".results") ? ReporterRecord : GuardRecord;
    const records = text === undefined ? undefined : parseJsonLines<RunRecord>(text, schema);
    if (!records) return undefined;
    processes.push(records);
  }
  return processes.sort(byStart).flat();
}

/** A test that runs twice is told apart by its order, which has to hold for scripts that run side by side too. */
function byStart(one: RunRecord[], other: RunRecord[]): number {
  const [a, b] = [ofKind(one, "start")[0], ofKind(other, "start")[0]];
  if (!a || !b) return Number(Boolean(a)) - Number(Boolean(b));
  return a.script.localeCompare(b.script, "en") || a.at - b.at;
}

export function ofKind<Kind extends RunRecord["kind"]>(records: RunRecord[], kind: Kind): RecordOf<Kind>[] {
  return records.filter((record): record is RecordOf<Kind> => record.kind === kind);
}
